import { expect, test } from 'vitest';
import { LINKING_RESOLUTION, lineOf, POST_REVIEW, REVIEW, SECOND_RESOLUTION, set } from '../formats/report/chain.js';
import { plainFolder } from '../support/sandbox.js';

/** A whole chain in `reviews/`, whose reports name each other from that folder. */
function chainFolder() {
  const folder = plainFolder();
  folder.write('reviews/review.md', `\uFEFF${REVIEW.replaceAll('\n', '\r\n')}`);
  folder.write('reviews/resolution.md', LINKING_RESOLUTION);
  folder.write('reviews/post-review.md', POST_REVIEW);
  folder.write('reviews/last.md', SECOND_RESOLUTION);
  return folder;
}

const run = (folder, words) => folder.json('validate', ...words.split(' '));

test.each([
  'reviews/review.md',
  'reviews/resolution.md --source-report reviews/review.md',
  'reviews/post-review.md --parent-report reviews/review.md --parent-resolution reviews/resolution.md',
  'reviews/last.md --source-report reviews/post-review.md --parent-resolution reviews/resolution.md',
])('validate %s exits 0', async (words) => {
  expect(await run(chainFolder(), words)).toMatchObject({ code: 0, problems: [] });
});

test('each problem is printed with its line and rule', async () => {
  const folder = plainFolder();
  folder.write('review.md', set('Recommendation', 'Pass')(REVIEW));
  const { code, stdout } = await folder.gainsay('validate', 'review.md');
  expect(code).toBe(1);
  expect(stdout).toMatch(new RegExp(`${lineOf(REVIEW, '- Recommendation')}.*R34.*must be "Block"`));
});

test('a copy of a parent is not the parent that the report names', async () => {
  const folder = chainFolder().at('reviews');
  folder.write('copy.md', REVIEW);
  const result = await run(folder, 'post-review.md --parent-report copy.md --parent-resolution resolution.md');
  expect(result).toMatchObject({ code: 1, problems: [{ rule: 'R18' }] });
});

test.each(['gone.md', '.', 'review.md/inside'])('a post-review path of %s is a problem', async (path) => {
  const folder = chainFolder().at('reviews');
  folder.write('resolution.md', set('Post-review report path', path)(LINKING_RESOLUTION));
  const result = await run(folder, 'resolution.md --source-report review.md');
  expect(result).toMatchObject({ code: 1, problems: [{ rule: 'D60' }] });
});

test.each([
  ['notes.md', 'notes.md'],
  ['post-review.md --parent-report review.md --parent-resolution gone.md', 'gone.md does not exist'],
  ['review.md --source-report review.md', 'takes no --source-report'],
])('validate %s exits 2', async (words, cause) => {
  const folder = chainFolder().at('reviews');
  folder.write('notes.md', '# Notes\n\nThe loans look fine.\n');
  expect(await run(folder, words)).toMatchObject({ code: 2, error: { message: expect.stringContaining(cause) } });
});

test('a task spec is checked by field', async () => {
  const folder = plainFolder();
  folder.write('spec.json', '{ "phases": 3 }');
  const result = await run(folder, 'spec.json');
  expect(result).toMatchObject({ code: 1, kind: 'task-spec' });
  expect(result.problems.map(({ field }) => field)).toContain('phases');
});
