import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { model, shell } from '../../support/reviewers.js';
import { programPath } from '../../support/sandbox.js';
import { hosting } from './hosting.js';
import { DRAFT, NO_QUESTION, question, reply, revision } from './script.js';

const PATIENTLY = { timeout: 60_000, interval: 50 };
const SCREENED = { self_resolvable: ['F1'], decisions: [] };
const REVIEWS = [reply(3, 'REVISE', ['No header row']), reply(5, 'APPROVED')];

/** The command on a pseudo-terminal, which util-linux `script` provides. */
function atTerminal(repo, ...args) {
  const words = ['exec', 'node', join(inject('dist'), 'cli.js'), ...args].map((word, at) => (at ? `'${word}'` : word));
  const child = spawn(programPath('script'), ['-qec', words.join(' '), '/dev/null'], {
    cwd: repo.dir,
    env: { ...repo.env, TERM: 'xterm' },
  });
  onTestFinished(() => child.kill());
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  return {
    screen: () => screen,
    exited: new Promise((settle) => child.on('close', settle)),
    async typeAt(question, keys) {
      await vi.waitFor(() => expect(screen).toMatch(new RegExp(`${question}.*> `, 's')), PATIENTLY);
      child.stdin.write(keys);
    },
  };
}

test.runIf(process.platform === 'linux')('a whole consultation at a terminal, with Ctrl-C and --resume', async () => {
  const it = hosting(...REVIEWS);
  const author = model(it.repo, 'author', question(), NO_QUESTION, DRAFT, SCREENED, revision(['F1']));
  const first = atTerminal(it.repo, 'consult', 'Add CSV export', '--author', author.spec, ...it.reviewer.flags);
  await first.typeAt('Question 1: Which separator', '7\r');
  await first.typeAt('Choose a number from 1 to 2', 'Tabs, please\r');
  await first.typeAt('Question 2: Ready to run', '\x03');
  expect(await first.exited).toBe(130);
  expect(first.screen()).toContain('drafting the plan');
  expect(first.screen()).toContain('--resume add-csv-export');

  const second = atTerminal(it.repo, 'consult', '--resume', 'add-csv-export');
  await second.typeAt('Question 2: Ready to run', '1\r');
  expect(await second.exited).toBe(0);
  expect(second.screen()).toMatch(/No header row.*\+Handle point 1.*3\/5 → 5\/5.*Implement the plan at/s);
  expect(it.repo.read(it.file('plan.md'))).toContain('Tabs, please');
  expect(author.calls()).toHaveLength(5);
});

test('an author that keeps failing ends the run with the cause, and it resumes', async () => {
  const it = hosting();
  const author = model(it.repo, 'author', NO_QUESTION, { ...DRAFT, references: [{ path: 'lost.md', why: 'x' }] });
  expect(await it.consult('Add CSV export', '--author', author.spec)).toMatchObject({
    code: 2,
    error: { code: 'author-failed', message: expect.stringContaining('lost.md does not exist') },
  });
  author.will(DRAFT);
  expect((await it.run(['consult', '--resume', 'add-csv-export'])).step.text).toContain('Ready to run');
});

test('a second command cannot carry on a run that is moving, so no task is paid for twice', async () => {
  const it = hosting();
  const { repo } = it;
  const held = `until [ -e '${repo.base}/go' ] || [ ! -d '${repo.base}' ]; do sleep 0.1; done`;
  const author = model(repo, 'author', shell(`${held}; echo '${JSON.stringify(NO_QUESTION)}'`), DRAFT);
  const first = it.consult('Add CSV export', '--author', author.spec);
  await vi.waitFor(() => expect(author.wasCalled()).toBe(true), PATIENTLY);
  expect(await it.run(['next', 'add-csv-export'])).toMatchObject({ code: 2, error: { code: 'run-busy' } });
  repo.write('../go', '');
  expect((await first).step.text).toContain('Ready to run');
  expect(author.calls()).toHaveLength(2);
});

test('a kill during a round repeats no reply that had arrived', async () => {
  const it = hosting(REVIEWS[1]);
  const { repo } = it;
  const slow = model(
    repo,
    'slow',
    shell(`until [ -e '${repo.base}/go' ] || [ ! -d '${repo.base}' ]; do sleep 0.1; done`),
    REVIEWS[1],
  );
  const gate = await it.toGate(...slow.flags);
  const { child, done } = repo.start(['answer', gate.case, '1', '--step', gate.step.id]);
  let progress = '';
  child.stderr.on('data', (text) => {
    progress += text;
  });
  await vi.waitFor(() => expect(slow.wasCalled() && progress).toContain('a: approve'), PATIENTLY);
  child.kill('SIGKILL');
  repo.write('../go', '');
  await done;
  expect(await it.run(['next', gate.case])).toMatchObject({ code: 0, stop_reason: 'approved' });
  expect([it.reviewer, slow].map(({ calls }) => calls().length)).toEqual([1, 2]);
});
