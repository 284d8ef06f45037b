import { execFileSync, spawnSync } from 'node:child_process';
import { accessSync, constants, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { installedMegabytes } from '../../bench/speed/installed-size.js';
import { addRealSandbox } from '../support/proof.js';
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
const npm = (folder, ...args) =>
  // The setting makes an error of each warning that a package needs a later Node, also in the npm that `prepare` starts.
  run(folder, { ...outside, npm_config_engine_strict: 'true' }, 'npm', '--no-audit', '--no-fund', ...args);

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

/** The installed package is small, and whole without the packages that it was built from. */
function expectItToBeWhole(repo, prefix) {
  const installed = repo.at(join(prefix, 'lib/node_modules/gainsay'));
  expect(installedMegabytes(prefix)).toBeLessThanOrEqual(35);
  // Any other is in `dependencies` by mistake: the bundle has its code already.
  expect(readdirSync(installed.path('node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    '@secretlint',
    'zod',
  ]);

  const chunks = readdirSync(installed.path('dist/chunks')).filter((file) => file.endsWith('.js'));
  const imports = chunks.map((file) => `await import('./dist/chunks/${file}');`).join('');
  run(installed, repo.env, 'node', '--input-type=module', '-e', imports);

  // The bundler heads each file's code with a comment that gives its path.
  const code = chunks.map((file) => installed.read(`dist/chunks/${file}`)).join('\n');
  const bundled = new Set(
    [...code.matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm)].map(([, name]) => name),
  );
  const notices = installed.read('dist/NOTICES.txt');
  expect(bundled).toContain('undici');
  expect([...bundled].filter((name) => !`\n${notices}`.includes(`\n${name} `))).toEqual([]);
  expect(notices).toContain(readFileSync(join(root, 'node_modules/commander/LICENSE'), 'utf8').trim());

  for (const arch of ['x64', 'arm64'])
    accessSync(installed.path(`dist/chunks/vendor/seccomp/${arch}/apply-seccomp`), constants.X_OK);
}

/** These two need files beside the bundle: Secretlint's rules, and the sandbox's helper. */
function expectItToMaskAndConfine(repo, prefix) {
  const gainsay = (...args) =>
    spawnSync(join(prefix, 'bin/gainsay'), args, { cwd: repo.dir, env: repo.env, encoding: 'utf8' });
  const token = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'].join('_');
  repo.write('leak.md', `${PLAN}\nLog in with ${token} first.\n`);
  const sent = repo.path('../sent');
  gainsay('review', 'leak.md', '--reviewer', `cmd:cat > '${sent}'`);
  expect(repo.read(sent)).toContain('Log in with');
  expect(repo.read(sent)).not.toContain(token);

  addRealSandbox(repo);
  const { checks } = JSON.parse(gainsay('doctor', '--json').stdout);
  expect(checks.find(({ name }) => name === 'sandbox')).toMatchObject({ state: 'ok' });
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
  expectItToBeWhole(repo, prefix);
  expectItToMaskAndConfine(repo, prefix);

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
    names: ['gate', 'groupFindings', 'prove', 'readReply', 'respond', 'review', 'status'],
    open: true,
  });
});

test('npm start and npm test each set a fresh clone up', () => {
  const clone = cloneBeside(repository());
  expect(npm(clone, 'start', '--', '--version')).toMatch(/^\d+\.\d+\.\d+$/m);
  for (const made of ['node_modules', 'dist']) rmSync(clone.path(made), { recursive: true });
  expect(npm(clone, 'test', '--', 'test/cases/ended-cases.test.js')).toMatch(/Test Files.*1 passed/);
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
  expectItToBeWhole(repo, prefix);
  expectItToMaskAndConfine(repo, prefix);
});
