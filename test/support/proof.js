import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remembered } from './remembered.js';
import { changes, finding, model } from './reviewers.js';
import { programPath, repository } from './sandbox.js';

/* A branch with one real defect, and a reproduction of it. The review and the reproduction are model-written. */

const ADD = 'exports.add = (a, b) => a + b;\n';
export const BUGGY = `${ADD}exports.sub = (a, b) => a + b;\n`;
export const FIXED = `${ADD}exports.sub = (a, b) => a - b;\n`;
export const SUB_ADDS = finding('sub adds', { path: 'm.js', line: 2, why: 'sub(3, 1) is 4.' });

export const SCRIPT = `const m = require('../m.js');
if (process.argv[2]) process.exit(m.add(1, 1) === 2 ? 0 : 1);
if (m.sub(3, 1) !== 2) { console.log('wrong difference:', m.sub(3, 1)); process.exit(1); }
`;

/** The author's result for the task. */
export function reproduction(script = SCRIPT, more = {}) {
  const commands = { setup: null, control: 'node test/sub.js control', command: 'node test/sub.js' };
  return {
    files: [{ path: 'test/sub.js', text: script }],
    ...commands,
    failure: 'wrong difference',
    cannot: null,
    ...more,
  };
}

/**
 * Puts a `bwrap` on the PATH that confines nothing, so that the rules around a run are tested on any machine.
 * It gets through Gainsay's trial by deleting the file that must be unreadable. test/sandbox uses the real one.
 */
export function addStandInSandbox({ bin }, { passesTrial = true } = {}) {
  const script = `#!/bin/sh
${passesTrial ? 'rm -f ../outside' : ''}
for last; do :; done
eval "set -- $last"
shift
exec "$@"
`;
  writeFileSync(join(bin, 'bwrap'), script, { mode: 0o755 });
  writeFileSync(join(bin, 'which'), '#!/bin/sh\ncommand -v "$1"\n', { mode: 0o755 });
}

export function addRealSandbox({ bin }) {
  if (process.platform === 'linux' && !programPath('bwrap')) throw new Error('These tests need bubblewrap.');
  for (const name of ['bwrap', 'which'].filter(programPath)) symlinkSync(programPath(name), join(bin, name));
}

/** Case `feat`, whose F1 is open. `prove(…)` runs the command with an author that gives those results in turn. */
export const reviewedDefect = remembered(
  async ({ files = {}, findings = [SUB_ADDS], sandbox = addStandInSandbox } = {}) => {
    const repo = repository({ 'm.js': ADD, ...files });
    sandbox?.(repo);
    repo.git('checkout', '-qb', 'feat');
    repo.commit({ 'm.js': BUGGY }, 'Add sub');
    const critic = model(repo, 'critic', changes(...findings));
    const author = model(repo, 'author', reproduction());
    await repo.gainsay('review', ...critic.flags);
    const prove = (...results) => repo.json('prove', '--author', author.will(...results).spec);
    return { repo, critic, author, prove };
  },
);
