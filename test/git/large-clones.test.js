import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { findRepository } from '../../src/git/repository.js';
import { workTree } from '../../src/git/work-tree.js';
import { alter, eventWith, LEDGER, team, without } from '../ledger/clones.js';
import { approve, model, shell } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

function blobless({ first, origin }, ...flags) {
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const thin = first.at('../thin');
  thin.git('clone', '-q', '--filter=blob:none', ...flags, `file://${origin.dir}`, '.');
  let runs = 0;
  async function countFetches(...args) {
    const trace = thin.path(`../trace-${++runs}`);
    expect(await thin.run(args, { env: { GIT_TRACE: trace } })).toMatchObject({ code: 0 });
    return thin.read(trace).split('built-in: git fetch').length - 1;
  }
  return { thin, countFetches };
}

test('a blobless clone fetches the ledger’s events in one request, once', async () => {
  const clones = team();
  for (const name of ['a', 'b', 'c', 'd', 'e']) await clones.first.gainsay('verdict', name, 'approve', 'plan.md');
  await clones.first.gainsay('sync');
  const { countFetches } = blobless(clones);
  expect(await countFetches('sync', '--no-push')).toBe(2);
  expect(await countFetches('gate', 'plan.md')).toBe(0);
});

test('a review in a sparse, blobless clone fetches nothing outside the cone', async () => {
  const outside = Object.fromEntries([1, 2, 3, 4].map((n) => [`other/${n}.js`, `exports.n = ${n};\n`]));
  const { thin, countFetches } = blobless(
    team({ 'mine/a.js': 'exports.a = 1;\n', 'mine/b.js': '', ...outside }),
    '--sparse',
  );
  thin.git('sparse-checkout', 'set', 'mine');
  thin.write('mine/a.js', 'exports.a = 2;\n');
  const looking = shell(`ls -R > ${thin.base}/seen; echo '${JSON.stringify(approve())}'`);
  expect(await countFetches('review', ...model(thin, 'critic', looking).flags)).toBe(0);
  expect(thin.read('../seen')).toContain('b.js');
  expect(thin.git('rev-list', '--objects', '--missing=print', 'HEAD').match(/^\?/gm)).toHaveLength(4);
});

test('sync reads only what is new, and still finds damage there', async () => {
  const { first } = team();
  const add = (message) => first.gainsay('verdict', 'plan', 'approve', 'plan.md', '--message', message);
  await add('Old');
  await first.gainsay('sync');
  await add('New');
  await first.run(['sync'], { env: { GIT_TRACE: first.path('../trace') } });
  expect(first.read('../trace')).not.toContain('ls-tree');

  await add('Newer');
  const { path, entries } = eventWith(first, '"Newer"');
  alter(first, LEDGER, without(path, ...entries));
  expect((await first.json('sync')).damage).toContainEqual(expect.objectContaining({ path, kind: 'removed' }));
});

test.each([
  ['dump.bin', 'binary', true],
  ['core', 'too large', false],
])('a large untracked binary, %s, is bound to the verdict and never stored', async (name, reason, opens) => {
  const repo = repository({ 'plan.md': PLAN });
  repo.write('a.js', 'exports.a = 1;\n');
  repo.write(name, Buffer.concat([Buffer.alloc(2000), randomBytes(2_000_000)]));
  const result = await repo.json('review', ...model(repo, 'critic', approve()).flags);
  expect(result).toMatchObject({ gate_open: opens, left_out: [{ path: name, reason }] });
  expect(() => repo.git('cat-file', '-e', repo.git('hash-object', name))).toThrow();
  repo.commit();
  expect((await repo.json('gate', '--commit', 'HEAD')).subject.digest).toBe(result.subject.digest);
});

test('too many untracked files are refused before any is stored', () => {
  const repo = repository({ 'plan.md': PLAN });
  for (const name of ['a', 'b', 'c']) repo.write(name, name);
  const stored = repo.git('count-objects');
  const checkout = { ...findRepository(repo.dir, repo.env), scratch: repo.tmp };
  expect(() => workTree(checkout, () => false, 2)).toThrow(/3 untracked files.*limit is 2/);
  expect(repo.git('count-objects')).toBe(stored);
});
