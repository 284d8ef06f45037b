// `npm start` reviews a scratch copy of the example plan. `npm start -- ARGS` runs any command.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import './install.js';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

// Imported only now, since it needs what the line above installs.
const { bundle } = await import('./bundle.js');
await bundle(inProject('dist'));

function gainsay(args, cwd) {
  return spawnSync(process.execPath, [inProject('dist/cli.js'), ...args], { cwd, stdio: 'inherit' }).status ?? 1;
}

function reviewExample() {
  const scratch = mkdtempSync(join(tmpdir(), 'gainsay-example-'));
  try {
    copyFileSync(inProject('examples/plan.md'), join(scratch, 'plan.md'));
    spawnSync('git', ['init', '--quiet'], { cwd: scratch });
    console.error('Reviewing a scratch copy of examples/plan.md, which has real flaws.\n');
    return gainsay(['review', 'plan.md', '--exit-zero', '--feedback', 'off'], scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

// The command handles Ctrl-C, and this process outlives it to clean up.
process.on('SIGINT', () => {});
const args = process.argv.slice(2);
process.exitCode = args.length > 0 ? gainsay(args, process.env.INIT_CWD) : reviewExample();
