import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { newCaseName } from '../../../src/core/case.js';
import { viewLedger } from '../../../src/ledger/view.js';
import { buildTimeline } from '../../../src/views/overview/timeline.js';
import { status } from '../../../src/views/status.js';
import { loadDriver } from '../../../src/workflows/runner/driver.ts';
import { answer, beginRun, next, submit } from '../../../src/workflows/runner/run.js';
import { ask, assign } from '../../../src/workflows/steps/step.js';
import { openWorkspace } from '../../../src/workspace/workspace.js';
import { remembered } from '../../support/remembered.js';
import { repository } from '../../support/sandbox.js';

const APPROVE = { id: 'approve', text: 'Approve' };
const ADD = { id: 'add', text: 'Add something first' };

/** One question and one task, with whatever a later release might change. */
function workflow({ options = [APPROVE, ADD], title = 'Ready?', schema = z.object({ note: z.string() }), more } = {}) {
  const question = { number: 1, context: 'The plan is written.', options, other: 'say so' };
  const task = { title: 'Writing', role: 'author', access: 'none', prompt: 'Write.', material: [] };
  return function* () {
    if (more === 'first') yield* ask('gate', { ...question, title: 'Delete the old plan?', about: 'old plan' });
    const { option } = yield* ask('gate', { ...question, title, about: 'plan' });
    yield* assign({ ...task, name: 'write', schema });
    if (more === 'last') yield* assign({ ...task, name: 'polish', schema });
    yield* assign({ ...task, name: 'check', schema: z.null() });
    return { ok: true, text: `You chose ${option}.`, data: { option } };
  };
}

/** A real run in a real ledger, in which the person has chosen "Add something first" and the first task is done. */
const playFirstSteps = remembered(async () => {
  const repo = repository({ 'README.md': 'Notes\n' });
  const options = { cwd: repo.dir, env: repo.env, case: 'plan' };
  const place = { workspace: openWorkspace(options), label: 'plan' };
  const target = { ...newCaseName('plan', null), place: null };
  await beginRun(place, { target, workflow: 'consolidate', input: {} }, options);
  await answer({ ...options, step: 'gate-1', text: '2', via: 'command' });
  await submit({ ...options, step: 'write-1', result: { note: 'Done' } });
  return { repo, options };
});

/** That run, made by version 7 of the workflow, with the means to release another and to carry on. */
async function storedRun() {
  const driver = await loadDriver('consolidate');
  const real = { ...driver };
  onTestFinished(() => void Object.assign(driver, real));
  Object.assign(driver, { version: 7, flow: workflow(), restart: ({ run }) => run.input, beforeTask: undefined });
  const { options } = await playFirstSteps();
  return {
    release: (version, flow) => Object.assign(driver, { version, flow }),
    next: () => next(options),
    answer: (step, text) => answer({ ...options, step, text, via: 'command' }),
    submit: (step, result = null) => submit({ ...options, step, result }),
    isFinished: async () => (await status(options)).unfinished_run === null,
    decisions: () =>
      buildTimeline(viewLedger(openWorkspace(options).store).all()[0]).flatMap(({ kind, question, option }) =>
        kind === 'decision' ? `${question} ${option}` : [],
      ),
  };
}

function broken() {
  throw new TypeError('A bug');
}

test('a finished run stays as it ended, whatever becomes of its workflow', async () => {
  const run = await storedRun();
  const ended = await run.submit('check-1');
  expect(ended).toMatchObject({ ok: true, option: 'add' });
  for (const version of [7, 8]) {
    for (const flow of [workflow({ options: [ADD, APPROVE], title: 'Go?' }), workflow({ more: 'last' }), broken]) {
      run.release(version, flow);
      expect(await run.next()).toEqual(ended);
      expect(await run.isFinished()).toBe(true);
      expect(run.decisions()).toEqual(['Ready? Add something first']);
    }
  }
  await expect(run.submit('polish-1', { note: '' })).rejects.toMatchObject({ code: 'stale-step' });
});

test('swapping two options does not change what was answered', async () => {
  const run = await storedRun();
  run.release(7, workflow({ options: [ADD, APPROVE] }));
  expect(await run.submit('check-1')).toMatchObject({ option: 'add', warnings: [] });
});

test.each([
  ['another version', 8, { options: [ADD, APPROVE], title: 'Go?' }, { note: 'Again' }],
  ['a stored result that does not fit its step', 7, { schema: z.object({ lines: z.number() }) }, { lines: 1 }],
])('with %s, the run starts afresh, says so, and keeps the decision', async (_, version, change, result) => {
  const run = await storedRun();
  run.release(version, workflow(change));
  await expect(run.submit('check-1')).rejects.toMatchObject({ code: 'stale-step' });
  expect(await run.next()).toMatchObject({
    step: { id: 'write-1.2', text: expect.stringContaining('Ready?\nAdd something first') },
    warnings: [expect.stringContaining('starts afresh')],
  });
  await run.submit('write-1.2', result);
  expect(await run.submit('check-1.2')).toMatchObject({ option: 'add' });
  expect(run.decisions()).toEqual(['Ready? Add something first']);
});

test.each([7, 8])('a new question in the place of an answered one is asked (version %i)', async (version) => {
  const run = await storedRun();
  run.release(version, workflow({ more: 'first' }));
  expect((await run.next()).step.text).toContain('Delete the old plan?');
  // The decision that this run has not reached yet survives another release.
  run.release(9, workflow({ more: 'first' }));
  await run.next();
  expect((await run.answer('gate-1.3', '1')).step.id).toBe('write-1.3');
});

test.each([7, 8])('a question whose chosen option is gone is asked again (version %i)', async (version) => {
  const run = await storedRun();
  run.release(version, workflow({ options: [APPROVE, { id: 'exit', text: 'Exit' }] }));
  expect((await run.next()).step).toMatchObject({ id: 'gate-1.2', kind: 'question' });
});

test('an error in a replay, or a run of a later version, is reported and never looks finished', async () => {
  const run = await storedRun();
  run.release(7, broken);
  await expect(run.next()).rejects.toThrow('A bug');
  expect(await run.isFinished()).toBe(false);
  run.release(6, workflow());
  await expect(run.next()).rejects.toMatchObject({ code: 'newer-run' });
  expect(await run.isFinished()).toBe(false);
});
