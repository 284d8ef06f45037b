import { expect, test } from 'vitest';
import { gate, respond, review, status } from '../src/index.js';
import { SPEC_KIT as DIR, SPEC_KIT_FILES as FILES } from './support/plan-folders.js';
import { approve, changes, finding, model } from './support/reviewers.js';
import { repository } from './support/sandbox.js';

const TASKS = `${DIR}/tasks.md`;
const inRepository = ({ dir, env }) => ({ cwd: dir, env });

test('a folder is reviewed, answered and gated as one subject', async () => {
  const repo = repository(FILES);
  const here = inRepository(repo);
  const clash = finding('7 days against 30', { path: `${DIR}/plan.md`, quote: 'after 7 days' });
  const withdrawn = approve({ earlier: [{ id: 'F1', status: 'withdrawn', why: 'Agreed' }] });
  const reviewers = [model(repo, 'a', changes(clash), withdrawn).spec];

  const round = await review({ ...here, file: DIR, reviewers });
  expect(round).toMatchObject({ subject: { kind: 'documents' }, findings: [{ path: clash.path, line: 3 }] });
  expect((await gate({ ...here, file: DIR })).open).toBe(false);
  await respond({ ...here, case: round.case, finding: 'F1', answer: 'rebutted', text: 'That is the scratch file.' });
  expect((await review({ ...here, file: DIR, reviewers })).outcome).toBe('approved');

  repo.write(TASKS, repo.read(TASKS).replace('[ ]', '[x]'));
  expect((await gate({ ...here, file: DIR })).open).toBe(true);
  expect((await gate({ ...here, file: TASKS })).open).toBe(false);
});

test('a list of files is one subject, in any order', async () => {
  const repo = repository(FILES);
  const files = [`${DIR}/spec.md`, TASKS];
  await review({ ...inRepository(repo), files, reviewers: [model(repo, 'a', approve()).spec] });
  expect((await gate({ ...inRepository(repo), files: files.toReversed() })).open).toBe(true);
});

test('a change is held to a plan, which later rounds keep until the list is empty', async () => {
  const repo = repository({ ...FILES, 'prose.md': '# Plan\n\nJust do it.\n' });
  repo.git('checkout', '-qb', 'export');
  repo.write('export.js', 'exports.write = (rows) => toCsv(rows);\n');
  const ids = ['FR-001', 'FR-002', 'T001', 'T002'];
  const requirements = ids.map((id) => ({ id, status: 'done', path: 'export.js', quote: 'toCsv(rows)', why: '' }));
  const reviewer = model(repo, 'a', approve({ requirements }));
  const options = { ...inRepository(repo), reviewers: [reviewer.spec] };

  await expect(review({ ...options, against: ['prose.md'] })).rejects.toMatchObject({ code: 'no-requirements' });
  expect(reviewer.wasCalled()).toBe(false);

  const round = await review({ ...options, against: [DIR] });
  expect(round.requirements).toMatchObject(ids.map((id) => ({ id, status: 'done' })));
  expect((await status({ ...inRepository(repo), case: round.case })).rounds[0].requirements).toEqual(
    round.requirements,
  );
  expect((await review(options)).against).toMatchObject({ paths: [DIR] });
  expect((await review({ ...options, against: [] })).against).toBeNull();
});
