import { expect, test } from 'vitest';
import { approve, model, shell } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

test.each(['SIGINT', 'SIGKILL'])('status tells a running round from one that got %s', async (signal) => {
  const repo = repository({ 'plan.md': PLAN, 'docs/spec.md': '# Spec\n' });
  const wait = shell(`until [ -e ${repo.base}/go ] || [ ! -d ${repo.base} ]; do sleep 0.1; done`);
  const slow = model(repo, 'slow', wait, approve());
  const args = ['review', 'plan.md', ...slow.flags, '--ref', 'docs/spec.md'];
  const { child, done } = repo.start([...args, '--fresh']);
  await expect.poll(slow.wasCalled, { timeout: 60_000 }).toBe(true);
  expect((await repo.gainsay('status')).stdout).toMatch(/^plan +in review/);
  expect(await repo.json('status', 'plan')).toMatchObject({
    unfinished_round: { round: 1, state: 'running', awaited: ['slow'] },
    next: { action: 'wait', command: null },
  });

  child.kill(signal);
  await expect.poll(() => child.exitCode ?? child.signalCode, { timeout: 60_000 }).not.toBe(null);
  repo.write('../go', '');
  await done;
  const command = `gainsay review plan.md --reviewer '${slow.spec}' --ref docs/spec.md`;
  expect((await repo.gainsay('status')).stdout).toMatch(/^plan +interrupted/);
  expect((await repo.gainsay('status', 'plan')).stdout).toContain(`Next: ${command}\n`);
  expect((await repo.at('docs').json('status', 'plan')).next.command).toBe(`cd ${repo.dir} && ${command}`);
  const exported = (await repo.gainsay('export', 'plan', '--format', 'html')).stdout;
  expect(exported).toContain('Interrupted in round 1');
  expect(exported).not.toContain(repo.base);

  expect(await repo.json(...args)).toMatchObject({ round: 1, outcome: 'approved' });
  expect((await repo.json('status', 'plan')).unfinished_round).toBe(null);
});
