import { expect, test } from 'vitest';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model, shell } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const withHook = remembered(async () => {
  const repo = repository({ 'a.txt': 'one\n' });
  await repo.gainsay('init', '--yes', '--stop-hook');
  repo.write('a.txt', 'two\n');
  return repo;
});

/** What the hook tells an agent that stops in `folder`. Exit code 2 would hold the agent back, so it is always 0. */
async function stop(folder, event = {}, env = {}) {
  const input = typeof event === 'string' ? event : JSON.stringify({ cwd: folder.dir, ...event });
  const { code, stdout, stderr } = await folder.at(folder.home).run(['hook', 'stop'], { input, env });
  expect([code, stderr]).toEqual([0, '']);
  return stdout ? JSON.parse(stdout) : null;
}

const ASKS = { decision: 'block', reason: expect.stringContaining('gainsay review') };

test('it asks once for each revision, even one that comes back', async () => {
  const repo = await withHook();
  expect([await stop(repo), await stop(repo.at('deep'))]).toEqual([ASKS, null]);
  repo.write('a.txt', 'three\n');
  expect(await stop(repo)).toEqual(ASKS);
  repo.write('a.txt', 'two\n');
  expect(await stop(repo)).toBeNull();
});

test("it is silent while a hook's request is being followed, and inside Gainsay's own reviewers and authors", async () => {
  const repo = await withHook();
  expect(await stop(repo, { stop_hook_active: true })).toBeNull();
  expect(await stop(repo, {}, { GAINSAY_NESTED: '1' })).toBeNull();
  expect(await stop(repo)).toEqual(ASKS);
});

test.each([
  ['approved', approve()],
  ['changes', changes(finding('Wrong number'))],
  ['inconclusive', shell('echo quota exceeded >&2; exit 1')],
])('it is silent on a revision whose review was %s', async (outcome, reply) => {
  const repo = await withHook();
  expect(await repo.json('review', ...model(repo, 'a', reply).flags)).toMatchObject({ outcome });
  expect(await stop(repo)).toBeNull();
});

test('it is silent with no change, outside a repository, and where it is not turned on', async () => {
  const repo = await withHook();
  repo.write('a.txt', 'one\n');
  expect([await stop(repo), await stop(repo.at(repo.tmp))]).toEqual([null, null]);
  repo.write('a.txt', 'two\n');
  await repo.gainsay('init', '--undo', '--stop-hook', '--yes');
  expect(await stop(repo)).toBeNull();
});

test('a fault is told to the user, and lets the agent stop', async () => {
  const repo = await withHook();
  expect(await stop(repo, 'not JSON')).toEqual({ systemMessage: expect.stringContaining('JSON object') });
  repo.write('gainsay.yaml', 'panel: [');
  expect(await stop(repo)).toEqual({ systemMessage: expect.stringContaining('gainsay.yaml') });
});
