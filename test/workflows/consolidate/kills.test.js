import { expect, test } from 'vitest';
import { model } from '../../support/reviewers.js';
import { dyingAt } from '../../support/sandbox.js';
import { proposal } from './fixtures.js';
import { addedLines, FINDINGS, ORIGINAL, project, SIDECAR, SPEC } from './project.js';

const LINES = ['Prevent (P2): Commas shift columns.'];

async function killed(point) {
  const repo = project();
  const author = model(repo, 'author', proposal());
  const args = ['consolidate', '--author', author.spec];
  const { code } = await repo.run(args, { env: dyingAt(point) });
  expect(code).toBeNull();
  return { repo, author, args };
}

test.each([
  ['before renameSync spec.json.pre-consolidation', [], true],
  ['after renameSync spec.json.pre-consolidation', [], true],
  ['before renameSync spec.json', [], true],
  ['after renameSync spec.json', LINES, true],
  ['before rmSync review.findings.json', LINES, true],
  ['after rmSync review.findings.json', LINES, false],
])('killed %s, it leaves a whole spec, and running again finishes the job once', async (point, lines, isWaiting) => {
  const { repo, author, args } = await killed(point);
  expect([addedLines(repo), repo.exists(FINDINGS)]).toEqual([lines, isWaiting]);

  expect((await repo.json(...args)).step.id).toBe('next-1');
  expect([addedLines(repo), repo.read(SIDECAR), repo.exists(FINDINGS)]).toEqual([LINES, ORIGINAL, false]);
  expect(author.calls()).toHaveLength(1);
});

test('an edit made to the new spec after a kill is kept, and a dry run in between writes nothing', async () => {
  const { repo, author, args } = await killed('after renameSync spec.json');
  const edited = repo.read(SPEC).replace('Ship', 'Release');
  repo.write(SPEC, edited);
  expect((await repo.json(...args, '--dry-run')).step.text).toContain('nothing is integrated twice');
  expect(repo.exists(FINDINGS)).toBe(true);

  await repo.json(...args);
  expect([repo.read(SPEC), repo.read(SIDECAR), repo.exists(FINDINGS)]).toEqual([edited, ORIGINAL, false]);
  expect(author.calls()).toHaveLength(1);
});
