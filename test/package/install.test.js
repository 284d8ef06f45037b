import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { approve, model } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

/* These install the last commit as a user would, so npm needs its registry and gets the real environment. */

const root = fileURLToPath(new URL('../..', import.meta.url));
const outside = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)),
);
const run = (folder, env, program, ...args) =>
  execFileSync(program, args, { cwd: folder.dir, env, encoding: 'utf8', stdio: 'pipe' });
const npm = (folder, ...args) => run(folder, outside, 'npm', '--no-audit', '--no-fund', ...args);

function cloneBeside(repo) {
  repo.git('clone', '-q', root, '../clone');
  return repo.at('../clone');
}

function expectItToReview(repo, prefix) {
  const reviewer = model(repo, 'a', approve());
  const gainsay = (...args) => JSON.parse(run(repo, repo.env, join(prefix, 'bin/gainsay'), ...args, '--json'));
  expect(gainsay('review', 'plan.md', ...reviewer.flags).outcome).toBe('approved');
  expect(gainsay('gate', 'plan.md').open).toBe(true);
}

const PROGRAM = `import * as gainsay from 'gainsay';
const result: gainsay.GateResult = await gainsay.gate({ file: 'plan.md' });
// @ts-expect-error The types are real ones.
const wrong: number = result.open;
export const seen = { names: Object.keys(gainsay), open: wrong };
`;

test('a tarball gives the command and a typed library, and npm start leaves a fresh clone clean', () => {
  const repo = repository({ 'plan.md': PLAN });
  const clone = cloneBeside(repo);
  const tarball = clone.path(npm(clone, 'pack').trim().split('\n').at(-1));
  npm(clone, 'exec', 'publint', '--', '--strict', tarball);

  expect(run(clone, repo.env, 'node', 'scripts/start.js')).toContain('TBD');
  expect(clone.git('status', '--porcelain')).toBe('');

  const prefix = join(repo.base, 'global');
  npm(repo, 'install', '--global', '--prefix', prefix, tarball);
  expectItToReview(repo, prefix);

  repo.write('package.json', '{ "type": "module" }');
  repo.write('program.ts', PROGRAM);
  npm(repo, 'install', tarball, '@types/node@20');
  const tsc = join(root, 'node_modules/.bin/tsc');
  run(repo, repo.env, tsc, '--strict', '--module', 'nodenext', '--types', 'node', 'program.ts');
  const printed = run(
    repo,
    repo.env,
    'node',
    '-e',
    "import('./program.js').then((it) => console.log(JSON.stringify(it.seen)))",
  );
  expect(JSON.parse(printed)).toEqual({
    names: ['gate', 'groupFindings', 'readReply', 'respond', 'review', 'status'],
    open: true,
  });
});

test('a git URL gives the command', () => {
  const repo = repository({ 'plan.md': PLAN });
  const prefix = join(repo.base, 'global');
  npm(
    repo,
    'install',
    '--global',
    '--install-links',
    '--prefix',
    prefix,
    `git+${pathToFileURL(cloneBeside(repo).dir)}`,
  );
  expectItToReview(repo, prefix);
});
