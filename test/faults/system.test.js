import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { changes, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN } from '../support/samples.js';
import { dyingAt, programPath, repository } from '../support/sandbox.js';

const UNSHARE = ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...UNSHARE, 'true']).status === 0;

function planned() {
  const repo = repository({ 'plan.md': PLAN });
  const critic = model(repo, 'a', changes(LOST_DATA));
  return { repo, critic, review: ['review', 'plan.md', ...critic.flags] };
}

async function expectOneWholeRound({ repo, review }) {
  expect(await repo.json(...review)).toMatchObject({ code: 1, round: 1, findings: [{ id: 'F1' }] });
  expect((await repo.json('status', 'plan')).verdicts).toHaveLength(1);
  expect(await repo.json('fsck')).toMatchObject({ code: 0, damage: [] });
  expect(repo.read('plan.md').slice(0, PLAN.length)).toBe(PLAN);
  expect(repo.read('plan.md')).toContain(LOST_DATA.title);
  expect(repo.git('ls-files', '--others')).toBe('');
}

/** Runs the command with mounts of its own, which `before` makes. Permission bits would not stop root. */
function withMounts({ repo, review }, before, after = '') {
  const tools = ['mount', 'cp', 'dd', 'truncate'].map((name) => `${name}() { '${programPath(name)}' "$@"; }`);
  const script = ['set -e', ...tools, before, 'set +e', '"$@"', 'echo "{\\"code\\": $?}" >&2', after].join('\n');
  const command = [process.execPath, join(inject('dist'), 'cli.js'), ...review, '--json'];
  const { stdout, stderr } = spawnSync(programPath('unshare'), [...UNSHARE, 'sh', '-c', script, 'sh', ...command], {
    cwd: repo.dir,
    env: repo.env,
    encoding: 'utf8',
  });
  return { ...JSON.parse(stdout), ...JSON.parse(stderr.trim().split('\n').at(-1)) };
}

const readOnly = (path) => `mount --bind ${path} ${path}; mount -o remount,bind,ro ${path}`;

describe.runIf(canMount)('on a real file system', () => {
  test('a disk that fills at any point gives its cause, and the round finishes once there is room', async () => {
    const codes = [];
    for (const kilobytes of [0, 16, 40, 72, 100, 140, 400]) {
      const it = planned();
      mkdirSync(it.repo.path('../disk'));
      const result = withMounts(
        it,
        `mount -t tmpfs -o size=2m none ../disk; cp -a . ../disk/work; cd ../disk/work
         dd if=/dev/zero of=../filler bs=4k 2>/dev/null || truncate -s -${kilobytes}K ../filler`,
        'cp -a . ../../after',
      );
      codes.push(result.code);
      if (result.error) expect(result.error.message).toMatch(/no space left/i);
      const repo = it.repo.at('../after');
      if (!result.error) expect((await repo.json('status', 'plan')).verdicts).toHaveLength(1);
      await expectOneWholeRound({ ...it, repo });
    }
    expect([codes[0], codes.at(-1)]).toEqual([2, 1]);
  });

  test('a disk with room for only part of the plan leaves the plan whole', async () => {
    const it = planned();
    const long = PLAN + 'One more step.\n'.repeat(3000);
    it.repo.write('docs/plan.md', long);
    const result = withMounts(
      { ...it, review: ['review', 'docs/plan.md', ...it.critic.flags] },
      'cp docs/plan.md ..; mount -t tmpfs -o size=64k none docs; cp ../plan.md docs',
      'cp -a docs ../after',
    );
    expect(it.repo.read('../after/plan.md').length).toBe(long.length);
    expect(readdirSync(it.repo.path('../after'))).toEqual(['plan.md']);
    expect(result).toMatchObject({ code: 1, warnings: [expect.stringMatching(/no space left/i)] });
  });

  test('a read-only .git is refused before any call, pointing to the MCP server', async () => {
    const it = planned();
    const result = withMounts(it, readOnly('.git'));
    expect(result).toMatchObject({ code: 2, error: { message: expect.stringContaining('gainsay mcp') } });
    expect(it.critic.wasCalled()).toBe(false);
    await expectOneWholeRound(it);
  });

  test('a read-only plan costs a warning, and gets its feedback on the next run with no call', async () => {
    const it = planned();
    expect(withMounts(it, readOnly('plan.md'))).toMatchObject({
      code: 1,
      warnings: [expect.stringContaining('plan.md')],
    });
    await expectOneWholeRound(it);
    expect(it.critic.calls()).toHaveLength(1);
  });

  test('a read-only temporary folder is refused before any call', async () => {
    const it = planned();
    const result = withMounts(it, readOnly('"$TMPDIR"'));
    expect(result).toMatchObject({ code: 2, error: { message: expect.stringContaining(it.repo.tmp) } });
    expect(it.critic.wasCalled()).toBe(false);
  });
});

describe('a kill just before the plan is replaced', () => {
  async function kill({ repo, review }) {
    const { child, done } = repo.start(review, { env: dyingAt('before renameSync plan.md') });
    await done;
    expect(child.signalCode).toBe('SIGKILL');
    expect(repo.read('plan.md')).toBe(PLAN);
    expect(repo.git('ls-files', '--others')).not.toBe('');
  }

  test('leaves nothing after the next review of the plan', async () => {
    const it = planned();
    await kill(it);
    await expectOneWholeRound(it);
  });

  test('adds no file to the change, and so costs no second round', async () => {
    const { repo, critic } = planned();
    repo.write('src/export.js', 'export const rows = [];\n');
    repo.git('add', 'src');
    const review = ['review', '--feedback-to', 'plan.md', ...critic.flags];
    await kill({ repo, review });
    expect(await repo.json(...review)).toMatchObject({ code: 1, round: 1 });
    expect(critic.calls()).toHaveLength(1);
    expect(repo.git('ls-files', '--others')).toBe('');
  });
});

test("a leftover lock on the ledger is cleared, and the user's own locks are left alone", async () => {
  const it = planned();
  const locks = ['refs/gainsay/ledger.lock', 'index.lock', 'refs/heads/main.lock'].map((name) => `.git/${name}`);
  for (const lock of locks) utimesSync(it.repo.write(lock, ''), 1, 1);
  await expectOneWholeRound(it);
  expect(locks.map(it.repo.exists)).toEqual([false, true, true]);
});

test('with stdout and stderr closed, the round is recorded and the exit code is true', async () => {
  const it = planned();
  const { child, done } = it.repo.start(it.review);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  expect((await done).code).toBe(1);

  const command = [process.execPath, join(inject('dist'), 'cli.js'), 'respond', 'plan', 'F1', '--rebutted', 'A copy.'];
  execFileSync('sh', ['-c', '"$@" >&- 2>&-', 'sh', ...command], { cwd: it.repo.dir, env: it.repo.env });
  expect((await it.repo.json('status', 'plan')).findings).toMatchObject([{ state: 'rebutted' }]);
  expect(it.critic.calls()).toHaveLength(1);
});
