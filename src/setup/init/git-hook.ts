import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isExecutable } from '../../agents/find-program.js';
import { gitText } from '../../git/git.js';
import type { Repository } from '../../git/repository.js';
import { type HookName, SWITCHES, switchPath } from '../hooks/switches.js';
import { cannotEdit, type Edit } from './edit.js';
import { commandLine, type Launcher } from './launcher.js';

const SHEBANG = '#!/bin/sh\n';
const SHELL_SHEBANG = /^#!.*[/ ](?:ba|da|z|k)?sh\b.*\n/;
const [START, END] = ['# gainsay: start', '# gainsay: end'];
const BLOCK = new RegExp(`^${START}.*\\n[^]*?^${END}\\r?\\n`, 'm');

/** The file that turns a hook on in one repository. */
export function hookSwitch(repo: Repository, hook: HookName): Edit {
  const what = `turns the ${hook} hook on in this repository`;
  return { path: switchPath(repo, hook), what, content: '', add: (text) => text ?? '', remove: () => null };
}

/** A block at the top of the pre-push script that git runs here. The rest of the script gets its input as before. */
export function prePushHook(repo: Repository, launcher: Launcher): Edit {
  const folder = resolve(repo.root, gitText({ ...repo, runsHooks: true }, ['rev-parse', '--git-path', 'hooks']));
  // Husky writes its own folder anew at each install, and has sh run the scripts beside it.
  const isHusky = basename(folder) === '_' && existsSync(join(folder, 'h'));
  const path = join(isHusky ? dirname(folder) : folder, 'pre-push');
  const call = `${commandLine(launcher, 'hook', 'pre-push')} -- "$@"`;
  const content = [
    `${START}. "gainsay init --undo --pre-push" removes this block.`,
    `if [ -e "$(git rev-parse --git-common-dir)/${SWITCHES['pre-push']}" ] && gainsay_refs=$(grep .); then`,
    `  printf '%s\\n' "$gainsay_refs" | ${call} || exit`,
    '  exec <<GAINSAY',
    '$gainsay_refs',
    'GAINSAY',
    'fi',
    `${END}\n`,
  ].join('\n');
  const byHand = (reason: string): Error => cannotEdit(`${reason} Have your hook pass its input to: ${call}`);
  return {
    ...{ path, what: 'the pre-push hook', content, mode: 0o755 },
    add(text) {
      if (text === null) return SHEBANG + content;
      if (BLOCK.test(text)) return text.replace(BLOCK, () => content);
      if (text.includes('gainsay hook pre-push') || text.includes(call)) return text;
      if (lstatSync(path).isSymbolicLink()) throw byHand('It is a link, and other hooks may share its target.');
      if (!isHusky && !isExecutable(path))
        throw cannotEdit('It is not executable, so git does not run it. Remove it, or run chmod +x.');
      if (/^\uFEFF|\r/.test(text))
        throw cannotEdit('It has a byte order mark or CR line ends, which sh cannot run. Remove them.');
      if (SHELL_SHEBANG.test(text)) return text.replace(SHELL_SHEBANG, (line) => line + content);
      if (text.startsWith('#!')) throw byHand('It is not a shell script.');
      return content + text;
    },
    remove(text) {
      const rest = text?.replace(BLOCK, '') ?? null;
      return rest !== text && rest === SHEBANG ? null : rest;
    },
  };
}
