import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inToolTerms } from '../../src/mcp/text/terms.ts';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';
import { configure, connect } from './client.js';

const PLAN = '# Export\n\nStream the rows.\n';

async function served(...replies) {
  const repo = repository({ 'plan.md': PLAN, 'notes.txt': 'The export is slow.\n' });
  const a = model(repo, 'a', ...replies);
  configure(repo, { a }, { checks: { unit: 'true' }, policy: { max_rounds: 1 } });
  const server = await connect(repo);
  const codes = (calls) => Promise.all(calls.map(async (one) => (await server.call(...one)).error));
  return { repo, a, codes, ...server };
}

test('the tools are these, and their list stays small', async () => {
  const { tools } = await (await served()).client.listTools();
  expect(tools.map(({ name }) => name).join(' ')).toBe(
    'review prove respond status gate consult consolidate receive next submit answer wait',
  );
  expect(JSON.stringify(tools).length).toBeLessThan(9000);
  expect(tools.find(({ name }) => name === 'consult').description).toMatch(/^Turn a request into a reviewed plan/);
});

test('no argument names a command, an endpoint, a configuration file or a git option', async () => {
  const { repo, a, codes, call } = await served(approve());
  const command = `cmd:touch ${repo.path('ran')}`;
  const unconfigured = [
    ...[command, `a=${command}`, 'openai:gpt-5', 'claude:--help', 'constructor'].map((one) => [
      'review',
      { file: 'plan.md', reviewers: [one] },
    ]),
    ['consult', { request: 'Add export', reviewers: [command] }],
    ['receive', { source: 'notes.txt', checks: ['touch ran'] }],
  ];
  expect(await codes(unconfigured)).toEqual(unconfigured.map(() => 'not-configured'));
  const unknown = [
    ['review', { file: 'plan.md', config: 'own.yaml' }],
    ['review', { base: '--output=ran' }],
    ['gate', { commit: '--output=ran' }],
    ['consult', { request: 'Add export', author: command }],
    ['answer', { case: 'plan', step: 'question-1', text: '1', via: 'terminal' }],
    ['respond', { case: 'plan', answers: [{ finding: 'F1', answer: 'override', text: 'Yes' }] }],
  ];
  expect(await codes(unknown)).toEqual(unknown.map(() => 'usage'));
  const ticket = (tool, args) => [
    'wait',
    { job: `0.${tool}.${Buffer.from(JSON.stringify(args)).toString('base64url')}` },
  ];
  expect(await codes([ticket(...unconfigured[0]), ticket(...unknown[0]), ['wait', { job: 'abc' }]])).toEqual([
    'not-configured',
    'unknown-job',
    'unknown-job',
  ]);
  expect([repo.exists('ran'), a.wasCalled()]).toEqual([false, false]);
  expect((await call('review', { file: 'plan.md', reviewers: ['a'], base: '', case: null })).error).toBe(null);
});

test('outside the project, Markdown is read and nothing is written', async () => {
  const { repo, codes, call } = await served(changes(finding('No limit')));
  const [plan, other] = ['plan.md', 'other.txt'].map((name) => repo.write(join(repo.home, name), PLAN));
  symlinkSync(other, repo.path('link.md'));
  const refused = [
    ['review', { file: other }],
    ['review', { file: 'link.md' }],
    ['review', { file: 'plan.md', refs: ['.git/config'] }],
    ['receive', { source: other }],
    ['consult', { plan }],
    ['consolidate', { spec: 'spec.json', findings: plan }],
  ];
  expect(await codes(refused)).toEqual(refused.map(() => 'outside-project'));
  expect((await call('review', { file: plan })).text).toContain('No limit');
  expect(repo.read(plan)).toBe(PLAN);
});

test('a wrong label records no answer, and the round limit is for the person', async () => {
  const { call } = await served(changes(finding('No limit \u001b[2J')));
  expect((await call('review', { file: 'plan.md' })).text).not.toContain('\u001b');
  const answer = (label) => ({ finding: label, answer: 'rebutted', text: 'It is small.' });
  expect((await call('respond', { case: 'plan', answers: [answer('F1'), answer('F9')] })).text).toBe(
    'Error (unknown-finding): Case plan has no finding "F9". Call `status` with {"case":"plan"} to list its findings.',
  );
  expect((await call('status', { case: 'plan' })).text).toMatch(/F1 +major +open/);
  const limited = await call('review', { file: 'plan.md', fresh: true });
  expect(limited.error).toBe('round-limit');
  expect(limited.text).toMatch(/do not run them yourself\.$/);
});

test.each([
  ['Run "gainsay status" to list the cases.', 'status', 'Call `status` to list the cases.'],
  ['Go on with: gainsay next my.case', 'submit', 'Go on with: `next` with {"case":"my.case"}'],
  [
    `Run "gainsay review 'my spec.json'" first, or give --findings FILE.`,
    'consolidate',
    'Call `review` with {"file":"my spec.json"} first, or give `findings`.',
  ],
  ['Run "git fetch --unshallow".', 'review', 'Run "git fetch --unshallow".'],
  ['a--base.md does not exist.', 'review', 'a--base.md does not exist.'],
])('a message names tools: %s', (message, tool, reworded) => {
  expect(inToolTerms(message, tool)).toBe(reworded);
});
