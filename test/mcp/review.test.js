import { expect, test } from 'vitest';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';
import { configure, connect } from './client.js';

const PLAN = '# Export\n\nWrite every row to one file.\n';

test.each([false, true])('results alone lead from a review to an open gate (2026 protocol: %s)', async (modern) => {
  const repo = repository({ 'plan.md': PLAN });
  const unbounded = finding('No limit on rows', { quote: 'Write every row', why: 'Memory runs out.', fix: 'Stream.' });
  const a = model(repo, 'a', changes(unbounded, finding('Dates have no zone', { severity: 'minor' })), approve());
  configure(repo, { a });
  const { call } = await connect(repo, { modern });

  const closed = await call('gate', { file: 'plan.md' });
  expect(closed.text).toContain('Gate: closed (never-reviewed)');
  expect(closed.next).toEqual({ tool: 'review', args: { file: 'plan.md' } });

  const progress = [];
  const first = await call('review', closed.next.args, { onprogress: ({ message }) => progress.push(message) });
  expect(first.text).toContain('Outcome: changes. Case plan, round 1.');
  expect(first.text).toMatch(/F1 major {2}No limit on rows\n {4}plan.md:3 · a/);
  expect(first.next).toMatchObject({ tool: 'respond', args: { case: 'plan' } });
  expect(progress).toEqual(expect.arrayContaining(['a: reviewing', 'a: changes']));
  expect((await call('status', { case: 'plan', finding: 'F1' })).text).toContain('Memory runs out.');

  repo.write('plan.md', repo.read('plan.md').replace('Write every row', 'Stream the rows'));
  const answers = [
    { finding: 'F1', answer: 'addressed', text: 'Rows are streamed.' },
    { finding: 'F2', answer: 'rebutted', text: 'All dates are UTC.' },
  ];
  const responded = await call('respond', { case: 'plan', answers });
  expect(responded.text).toContain('F1 addressed, F2 rebutted');

  expect((await call('review', { file: 'plan.md' })).text).toContain('The gate is open');
  expect(a.calls()[1]).toContain('All dates are UTC.');
  expect((await call('gate', { file: 'plan.md' })).text).toContain('Gate: open. It was approved by round 2');
  expect((await call('status')).text).toMatch(/^plan +approved +0 open/);
});

test('several files are one subject, and a change is held to a plan', async () => {
  const repo = repository({ 'plan.md': '# Export\n\n- [x] T001 Write the rows\n', 'spec.md': PLAN });
  const requirements = [{ id: 'T001', status: 'missing', path: null, quote: null, why: 'Nothing writes.' }];
  configure(repo, { a: model(repo, 'a', approve(), approve({ requirements })) });
  const { call } = await connect(repo);
  const files = ['plan.md', 'spec.md'];
  expect((await call('gate', { files })).next).toEqual({ tool: 'review', args: { files } });
  expect((await call('review', { files })).text).toContain('Outcome: approved. Case plan-spec');
  expect((await call('status', {})).text).toContain('plan.md, spec.md');
  expect((await call('gate', { file: '.' })).text).toContain('Gate: open');

  repo.git('checkout', '-qb', 'export');
  repo.write('export.js', 'one\n');
  expect((await call('review', { against: '.' })).text).toMatch(/T001 +missing, yet ticked/);
});

test('a change is held to one plan or to a list of them', async () => {
  const repo = repository({ 'spec.md': '- FR-001 Export rows\n', 'tasks.md': '- [ ] T001 Write it\n' });
  repo.git('checkout', '-qb', 'export');
  repo.write('export.js', 'exports.rows = [];\n');
  configure(repo, { a: model(repo, 'a', approve()) });
  const { call } = await connect(repo);
  expect((await call('review', { against: 'spec.md' })).text).toContain('1 unconfirmed');
  expect((await call('review', { against: ['spec.md', 'tasks.md'] })).text).toContain('2 unconfirmed');
});
