import { describe, expect, test } from 'vitest';
import { model } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';
import { finding, findingsFile, framed, json, proposal, sampleSpec } from '../workflows/consolidate/fixtures.js';
import { FILES, hosting } from '../workflows/consult/hosting.js';
import { commentsIn, DRAFT, NO_QUESTION, question, reply, revision, screening } from '../workflows/consult/script.js';
import { judged } from '../workflows/receive/answers.js';
import { ANSWERS, FIXED_CART, reviewedShop, writeFix } from '../workflows/receive/shop.js';
import { configure, connect, decisionsIn, host } from './client.js';

const accept = (answer) => ({ action: 'accept', content: { answer } });

test('consult goes from a request to a handoff, and its questions stay Markdown', async () => {
  const repo = repository(FILES);
  const a = model(repo, 'a', reply(3, 'REVISE', ['[P1] No header row']), reply(5, 'APPROVED'));
  configure(repo, { a }, { author: 'cmd:exit 1' });
  const forms = [];
  const agent = host(await connect(repo, { person: (form) => forms.push(form) && accept('1') }));

  await agent.call('consult', { request: 'Add CSV export' });
  expect((await agent.submit(question())).text).toMatch(/^---\n\*\*Question 1: Which separator[\s\S]*\n1\. Commas\./);
  await agent.answer('Tabs, please');
  await agent.submit(NO_QUESTION);
  expect((await agent.submit(DRAFT)).text).toContain('**Question 2: Ready to run');
  let { text, next } = await agent.answer('1');
  while (next) {
    const comments = commentsIn(text.split('What follows is for you').at(-1));
    const isScreen = next.args.step.startsWith('screen');
    ({ text, next } = await agent.submit(isScreen ? screening(comments) : revision(comments.map(({ id }) => id))));
  }

  expect(text).toMatch(/Achieved rating: 5\/5[\s\S]*## Handoff[\s\S]*Done: consult has ended, in case add-csv-export/);
  expect([forms, a.calls().length]).toEqual([[], 2]);
  expect(decisionsIn(repo.at(repo.home).at('.consultant/add-csv-export/ledger.git'))).toEqual([
    { words: '1', choice: 1, option: 'review', via: 'relayed' },
    { words: 'Tabs, please', choice: null, option: null, via: 'relayed' },
  ]);
});

test('receive proves a fix with a configured check', async () => {
  const repo = await reviewedShop();
  configure(repo, {}, { checks: { unit: 'node check.js', slow: 'exit 1' } });
  const agent = host(await connect(repo));

  await agent.call('receive', { checks: ['unit'] });
  const refused = await agent.submit({ chains: [] });
  expect(refused.error).toBe('refused');
  await agent.submit(JSON.stringify(ANSWERS.assess));
  writeFix(repo);
  const done = await agent.submit(ANSWERS.fix);

  expect(done.text).toMatch(/^\*\*Resolved:\*\*[\s\S]*Done: receive has ended, in case cart/);
  expect((await repo.gainsay('status', 'cart')).stdout).toMatch(/F1 +major +addressed/);
});

test('a command that the agent proposes is neither offered nor run', async () => {
  const repo = await reviewedShop();
  const forms = [];
  const agent = host(await connect(repo, { person: (form) => forms.push(form) && accept('2') }));
  const [first, ...rest] = ANSWERS.assess.rulings;
  const proposing = judged({ ...first, fix: { ...first.fix, command: 'touch ran' } }, ...rest);

  let { next } = await agent.call('receive');
  const results = { ...ANSWERS, assess: proposing };
  while (next) {
    const task = next.args.step.replace(/-\d+$/, '');
    if (task === 'fix') repo.write('src/cart.js', FIXED_CART);
    const result = await agent.submit(results[task]);
    expect(result.error).toBe(null);
    next = result.next;
  }
  expect([forms, repo.exists('ran')]).toEqual([[], false]);
  expect((await repo.gainsay('status', 'cart')).stdout).toMatch(/F1 +major +open/);
});

describe('consolidate', () => {
  const decided = (ids) => ids.map((id) => ({ id, why: 'It fits', unaffected: 'No task names one' }));

  /** A spec whose review has `count` questions, with the results of the two tasks that they lead to. */
  function questioned(count) {
    const titles = Array.from({ length: count }, (_, at) => `Which runner for part ${at + 1}?`);
    const ids = titles.map((_, at) => `Q${at + 1}`);
    const repo = repository({
      'spec.json': json(sampleSpec()),
      'review.findings.json': json(findingsFile([finding()], titles)),
    });
    const framing = { questions: ids.map(framed), severities: [] };
    return { repo, framing, edits: proposal({ decisions: decided(ids) }) };
  }

  /** `result` is that of the call that reaches the first question. */
  async function asking(count, options) {
    const { repo, framing, edits } = questioned(count);
    const { step } = await repo.json('consolidate', 'spec.json', '--author', 'host');
    const agent = host(await connect(repo, options));
    const result = await agent.call('submit', { case: 'spec', step: step.id, result: framing });
    return { repo, agent, result, edits };
  }

  test('the agent relays questions where the client has no forms', async () => {
    const { repo, framing, edits } = questioned(1);
    const agent = host(await connect(repo));
    await agent.call('consolidate', { spec: 'spec.json' });
    expect((await agent.submit(framing)).text).toContain('**Question 1:');
    expect((await agent.answer('9')).error).toBe('bad-answer');
    await agent.answer('2');
    expect((await agent.submit(edits)).text).toMatch(/```diff[\s\S]*What next\?/);
    expect((await agent.answer('2')).text).toContain('Done: consolidate has ended');
    expect(repo.read('spec.json')).toContain('Quote the fields of each note');
    expect(decisionsIn(repo).map(({ via }) => via)).toEqual(['relayed', 'relayed']);
  });

  test.each([false, true])('the person answers in forms (2026 protocol: %s)', async (modern) => {
    const forms = [];
    const person = ({ message }) => accept(forms.push(message) === 1 ? '9' : '2');
    const { repo, agent, result, edits } = await asking(1, { person, modern });
    expect(forms[1]).toMatch(/^Choose a number from 1 to \d[\s\S]*\*\*Question 1:/);
    expect(result.next.tool).toBe('submit');
    expect((await agent.submit(edits)).text).toMatch(/```diff[\s\S]*in a form[\s\S]*Done: consolidate has ended/);
    expect(decisionsIn(repo).map(({ via }) => via)).toEqual(['elicitation', 'elicitation']);
  });

  test('more questions than one call may ask go on in the next', async () => {
    const { repo, agent, result } = await asking(7, { person: () => accept('1'), flags: ['--wait', '600'] });
    expect(result.next).toEqual({ tool: 'next', args: { case: 'spec' } });
    expect((await agent.call('next', result.next.args)).next.tool).toBe('submit');
    expect(decisionsIn(repo)).toHaveLength(7);
  });

  test('a form that is declined leaves the question to the agent', async () => {
    const { repo, agent, result } = await asking(1, { person: () => ({ action: 'decline' }) });
    expect([result.next.tool, decisionsIn(repo)]).toEqual(['answer', []]);
    await agent.answer('2');
    expect(decisionsIn(repo)).toEqual([{ words: '2', choice: 2, option: 'proposed:Jest', via: 'relayed' }]);
  });

  test('a form that fails is not shown again', async () => {
    const { agent, result } = await asking(1, { person: () => Promise.reject(new Error('No screen')) });
    expect(result.text).toContain('No screen');
    expect((await agent.call('next', { case: 'spec' })).next.tool).toBe('answer');
  });
});

describe('a run that was started from the command line', () => {
  test('goes on here only if it named no command', async () => {
    const it = hosting();
    const { call } = await connect(it.repo);
    await it.consult('With a command');
    await it.run(['consult', 'With a file', '--config', it.repo.write('own.yaml', 'timeout: 5')]);
    await it.run(['consult', 'With nothing']);
    expect((await call('next', { case: 'with-a-command' })).error).toBe('not-configured');
    expect((await call('consult', { resume: 'with-a-file' })).error).toBe('not-configured');
    expect((await call('next', { case: 'with-nothing' })).next.tool).toBe('submit');
  });

  test('is not found by its path', async () => {
    const it = hosting();
    const { call } = await connect(it.repo);
    const { case: path } = await it.run(['consult', 'Elsewhere', '--root', 'plans']);
    expect((await call('next', { case: path })).error).toBe('unknown-run');
    expect((await call('consult', { resume: path })).error).toBe('usage');
  });

  test('does not get its own check run', async () => {
    const repo = await reviewedShop();
    await repo.json('receive', '--check', 'touch ran');
    const { call } = await connect(repo);
    expect((await call('receive')).error).toBe('not-configured');
    expect((await call('next', { case: 'cart' })).error).toBe('not-configured');
  });
});
