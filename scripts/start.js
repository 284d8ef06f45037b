// `npm start` reviews the example plan, and proves a fix in the example project. `npm start -- ARGS` runs any command.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import './install.js';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

// Imported only now, since it needs what the line above installs.
const { bundle } = await import('./bundle.js');
await bundle(inProject('dist'));

function gainsay(args, cwd, env = process.env) {
  return spawnSync(process.execPath, [inProject('dist/cli.js'), ...args], { cwd, env, stdio: 'inherit' }).status ?? 1;
}

function announce(text) {
  console.log(`\n━━ ${text}\n`);
}

function reviewPlan(folder) {
  mkdirSync(folder);
  cpSync(inProject('examples/plan.md'), join(folder, 'plan.md'));
  spawnSync('git', ['init', '--quiet'], { cwd: folder });
  console.error('Reviewing a scratch copy of examples/plan.md, which has real flaws.\n');
  return gainsay(['review', 'plan.md', '--exit-zero', '--feedback', 'off'], folder);
}

/** Gives 0 only if the finding is open before the fix, and proven after it. */
function proveFix(scratch) {
  const folder = join(scratch, 'shop');
  // The example is the same for everyone, so it uses nobody's settings for git or for Gainsay.
  const env = {
    ...process.env,
    XDG_CONFIG_HOME: scratch,
    GIT_CONFIG_GLOBAL: join(scratch, 'none'),
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Example', '-c', 'user.email=example@example.com', ...args], {
      cwd: folder,
      env,
    });
  const add = (part) => cpSync(inProject(`examples/shop/${part}`), folder, { recursive: true });
  const proveArgs = ['prove', 'F1', '--check', 'node --test test/split.test.cjs'];
  const prove = () => {
    console.log(`$ gainsay prove F1 --check '${proveArgs.at(-1)}'`);
    return gainsay(proveArgs, folder, env);
  };

  add('base');
  git('init', '--quiet', '--initial-branch', 'main');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Add a cart');
  git('checkout', '--quiet', '-b', 'split-bill');
  add('change');

  announce('Now a change to examples/shop. Its review is a recorded, model-written one, so no model is called.');
  const reviewer = `recorded=cmd:node -p "fs.readFileSync(process.argv[1], 'utf8')" "${inProject('examples/shop/recorded-review.json')}"`;
  const reviewed = gainsay(['review', '--reviewer', reviewer, '--feedback', 'off'], folder, env);
  if (reviewed !== 1) return reviewed || 1;

  announce('Is the finding real? We add a test for it. From here on, every run is live.');
  const [test] = JSON.parse(readFileSync(inProject('examples/shop/recorded-reproduction.json'), 'utf8')).files;
  mkdirSync(join(folder, 'test'));
  writeFileSync(join(folder, test.path), test.text);
  const before = prove();
  if (before !== 1) return before || 1;

  announce('It is real. We fix it, and Gainsay runs the same test without the fix and with it.');
  add('fix');
  const after = prove();
  if (after === 0)
    announce('In your own project, "gainsay prove" has a model write such tests, and runs them in a sandbox.');
  return after;
}

function showExamples() {
  const scratch = mkdtempSync(join(tmpdir(), 'gainsay-example-'));
  try {
    return reviewPlan(join(scratch, 'plan')) || proveFix(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

// The command handles Ctrl-C, and this process outlives it to clean up.
process.on('SIGINT', () => {});
const args = process.argv.slice(2);
process.exitCode = args.length > 0 ? gainsay(args, process.env.INIT_CWD) : showExamples();
