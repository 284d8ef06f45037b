import { accessSync, constants, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorMessage, hasCode } from '../../core/errors.js';
import { saveFile } from '../../ledger/whole-file.js';
import { readTextFile } from '../../workspace/files.js';
import { type Edit, USERS_OWN } from './edit.js';

export interface FileChange {
  path: string;
  /** `kept` is the user's own version of something of ours. `failed` could not be read or edited. Both are untouched. */
  action: 'create' | 'edit' | 'delete' | 'none' | 'kept' | 'failed';
  /** What is added or removed. */
  parts: { what: string; content: string }[];
  /** Why it is kept, or failed. */
  reason: string | null;
}

/** Applies the edits of one file to it as it is now, and with `write` saves it, whole or not at all. */
export function changeFile(
  path: string,
  edits: Edit[],
  { undo, write }: Record<'undo' | 'write', boolean>,
): FileChange {
  const parts: Edit[] = [];
  const change = (action: FileChange['action'], reason: string | null, shown = parts): FileChange => ({
    ...{ path, action, reason },
    parts: shown.map(({ what, content }) => ({ what, content })),
  });
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    let text = stats ? readTextFile(path, stats.isSymbolicLink() ? 'The target of this link' : 'It') : null;
    let kept: string | null = null;
    for (const edit of edits) {
      try {
        const next = undo ? edit.remove(text) : edit.add(text);
        if (next !== text) parts.push(edit);
        text = next;
      } catch (error) {
        if (!hasCode(error, USERS_OWN)) throw error;
        kept = errorMessage(error);
      }
    }
    if (parts.length === 0) return change(kept ? 'kept' : 'none', kept);
    // A link into the user's dotfiles stays, and its target is emptied.
    if (text === null && stats?.isSymbolicLink()) text = path.endsWith('.json') ? '{}\n' : '';
    // A rename would replace even a file that is read-only.
    if (stats) accessSync(path, constants.W_OK);
    if (write) save(path, text, stats ? undefined : edits[0]?.mode);
    return change(text === null ? 'delete' : stats ? 'edit' : 'create', kept);
  } catch (error) {
    const reason = error instanceof RangeError ? 'It is nested too deeply to read.' : errorMessage(error);
    return change('failed', reason, edits);
  }
}

function save(path: string, text: string | null, mode: number | undefined): void {
  if (text !== null) {
    saveFile(path, text, { mode });
    return;
  }
  const folder = dirname(path);
  rmSync(path);
  if (basename(folder).startsWith('gainsay') && readdirSync(folder).length === 0) rmdirSync(folder);
}
