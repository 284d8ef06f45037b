import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { chosenOption } from '../../src/core/run.js';
import { findRepository } from '../../src/git/repository.js';
import { viewLedger } from '../../src/ledger/view.js';
import { saveSettings } from '../../src/workflows/runner/settings.js';
import { connect } from '../mcp/client.js';
import { remembered } from '../support/remembered.js';
import { repository } from '../support/sandbox.js';
import { served } from '../web/served.js';
import { framed } from '../workflows/consolidate/fixtures.js';
import { answer, submit } from '../workflows/consolidate/project.js';
import { hosting } from '../workflows/consult/hosting.js';
import { ANSWERS } from '../workflows/receive/shop.js';

/*
 * Runs that version 1 of each workflow stored. `runs.jsonl` and `consult-runs.jsonl` hold what the command then printed:
 * each question with the answer that it got (`asked`), and the last output. The tasks' results are model-written.
 */
const stored = (name) => fileURLToPath(new URL(`released/1/${name}`, import.meta.url));
const printed = (name) => readFileSync(stored(name), 'utf8').trim().split('\n').map(JSON.parse);
const isFinished = ({ last }) => last.step.kind === 'done';
const RUNS = printed('runs.jsonl');
const AFRESH = [expect.stringMatching(/another version.*starts afresh.*decisions are kept/)];

const fetched = remembered(() => {
  const repo = repository();
  repo.git('fetch', '-q', '--update-head-ok', stored('runs.bundle'), 'refs/*:refs/*');
  repo.git('checkout', '-qf', 'cart');
  const store = findRepository(repo.dir, repo.env);
  const runs = new Map(
    viewLedger(store)
      .all()
      .map(({ slug, runs }) => [slug, runs[0]]),
  );
  return { repo, store, runs };
});

/** The repository, with the settings that its runs had beside the ledger. */
async function restored() {
  const { repo, store, runs } = await fetched();
  for (const { id } of runs.values()) saveSettings(store, id, { cwd: repo.dir, author: 'host' });
  return { repo, runs };
}

/** What a program reads of an ending, less what version 1 kept only in its files. */
function results({ step, notices, continue_with, code, handoff, residual_risks, items, ...data }) {
  return { ...data, ...(items && { items: items.map(({ next, ...item }) => item) }) };
}

test('every run has the questions that were asked, the options that were chosen, and its ending or none', async () => {
  const { runs } = await restored();
  for (const { name, asked, last } of RUNS) {
    const { steps, ending, workflow } = runs.get(name);
    const decided = [...steps.values()].filter(({ actor }) => actor.kind === 'person');
    expect(decided, name).toHaveLength(asked.length);
    decided.forEach(({ question, result }, index) => {
      const { text, words } = asked[index];
      expect(text).toContain(`: ${question.title}**`);
      for (const [at, option] of question.options.entries()) expect(text).toContain(`\n${at + 1}. ${option.text}`);
      expect(chosenOption(question, result)).toBe(question.options[Number(words) - 1]);
    });
    if (!isFinished({ last })) expect(ending, name).toBeNull();
    else expect({ case: name, workflow, ok: ending.ok, ...ending.data }).toMatchObject(results(last));
  }
});

test('the commands and the page show them as before, and reading one records nothing', async () => {
  const { repo } = await restored();
  const tip = repo.git('rev-parse', 'refs/gainsay/ledger');
  const { cases } = await repo.json('status');
  for (const { name, status } of RUNS)
    expect(cases.find((one) => one.case === name).unfinished_run, name).toBe(status.unfinished_run);
  for (const { name, last } of RUNS.filter(isFinished))
    expect(await repo.json('next', name)).toMatchObject({ ...results(last), code: last.code, step: { kind: 'done' } });
  for (const { name, show } of RUNS) expect(await repo.json('show', name)).toMatchObject(show);

  const { get } = await served(repo);
  expect((await get('/cases/refined')).words).toMatch(/Jest or Vitest\?.*Jest — as planned.*Defer it.*Done for now/s);
  expect((await get('/cases/ruled')).words).toMatch(/rightly ruled Disproved.*Ask the shop first.*Accept the ruling/s);
  expect(repo.git('rev-parse', 'refs/gainsay/ledger')).toBe(tip);
});

test('over MCP, a finished run shows its result and an unfinished one says that it starts afresh', async () => {
  const { call } = await connect((await restored()).repo);
  expect((await call('next', { case: 'ruled' })).text).toMatch(/Partially resolved.*Done: receive has ended/s);
  expect((await call('next', { case: 'half-refined' })).text).toContain('starts afresh');
});

describe('an unfinished run starts afresh', () => {
  test('consolidate takes no answer to its old question, and does not ask again what was decided', async () => {
    const { repo } = await restored();
    const { last } = RUNS.find(({ name }) => name === 'half-refined');
    expect((await answer(repo, last, '1')).error.message).toMatch(/another version.*nothing was recorded/);
    const framing = await repo.json('next', last.case);
    expect(framing).toMatchObject({ step: { id: 'frame-1.2' }, warnings: AFRESH });
    expect(framing.step.text).toContain('Jest — as planned');
    const swapped = { ...framed(), options: framed().options.toReversed() };
    const { step } = await submit(repo, framing, { questions: [swapped], severities: [] });
    expect(step).toMatchObject({ id: 'integrate-1.2', text: expect.stringMatching(/"answer": ?"Jest"/) });
  });

  test('consolidate integrates nothing twice', async () => {
    const { repo } = await restored();
    const question = await repo.json('next', 'written');
    expect(question).toMatchObject({ step: { id: 'next-1.2' }, warnings: AFRESH });
    expect(await answer(repo, question, '2')).toMatchObject({ code: 0, outcome: 'refined' });
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('nor does it when the findings of a finished run come back', async () => {
    const { repo, runs } = await restored();
    const { path, text } = runs.get('refined').input.findings_file;
    repo.write(path, text);
    const { step } = await repo.json('consolidate', 'specs/refined.json', '--findings', path, '--case', 'refined');
    expect(step.text).toContain('What next?');
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test.each([[['next', 'half-ruled']], [['receive', 'half-ruled', '--no-fix']]])('receive, by %j', async (args) => {
    const { repo } = await restored();
    let result = await repo.json(...args);
    expect(result.warnings).toEqual(AFRESH);
    result = await submit(repo, result, ANSWERS.assess);
    expect(result.step.text).toContain('Is F3,');
    const { items } = await answer(repo, result, '1');
    expect(items.map(({ verdict }) => verdict)).toEqual(['Confirmed', 'Disproved', 'Open']);
  });
});

describe('a consultation', () => {
  function unpacked() {
    const it = hosting();
    execFileSync('tar', ['-xzf', stored('consult-runs.tar.gz'), '-C', it.repo.home]);
    return it;
  }

  test('that was finished stays so, with its results', async () => {
    const it = unpacked();
    for (const { name, last } of printed('consult-runs.jsonl').filter(isFinished))
      expect(await it.run(['next', name])).toMatchObject({ ...results(last), step: { kind: 'done' } });
    expect(await it.consult('--resume', 'target-met')).toMatchObject({ code: 0, stop_reason: 'target-met' });
  });

  test.each([
    ['adding', 'Question 4: Ready to run', 'Name the file after the report', AFRESH],
    ['at-limit', 'Question 3: The automatic-review limit', 'Handle point 1.', AFRESH],
    ['exited', 'Question 3: Ready to run', 'Write the rows.', []],
  ])('%s goes on with its plan, its decisions and its limit', async (slug, question, planned, warnings) => {
    const it = unpacked();
    expect(await it.consult('--resume', slug)).toMatchObject({ code: 4, warnings });
    expect((await it.work()).step.text).toContain(question);
    const plan = it.repo.read(it.file('plan.md', slug));
    expect(plan).toContain(planned);
    expect(plan.match(/The client chose: Semicolons/g)).toHaveLength(1);
  });
});
