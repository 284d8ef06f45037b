import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLIS } from '../../src/agents/clis/cli-agent.ts';

const PINNED = Object.fromEntries(Object.values(CLIS).map(({ npm, tested }) => [npm, tested]));

/** Installs the pinned CLIs, about 800 MB, once. They are not dependencies, so that `npm test` stays light. */
export default function setup(project) {
  const folder = fileURLToPath(new URL('../../node_modules/.cache/agents', import.meta.url));
  const manifest = JSON.stringify({ private: true, dependencies: PINNED });
  const stamp = join(folder, 'installed.json');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== manifest) {
    const run = (file, ...args) => execFileSync(file, args, { cwd: folder, stdio: 'inherit' });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), manifest);
    run('npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund');
    // The one install script that is needed: it puts Claude Code's binary in place.
    run(process.execPath, 'node_modules/@anthropic-ai/claude-code/install.cjs');
    writeFileSync(stamp, manifest);
  }
  project.provide('agentsBin', join(folder, 'node_modules', '.bin'));
}
