import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Store } from '../../git/repository.js';
import { replaceFile } from '../../ledger/whole-file.js';

/** What a run was started with. It can name commands, so it stays on this machine and out of the ledger. */
export interface RunSettings {
  cwd: string;
  /** Whether `cwd` is in a linked worktree of the repository that holds the run. */
  linked?: boolean | undefined;
  config?: string | undefined;
  /** `host`, or a model's spec or name. */
  author: string;
  reviewers?: string[] | undefined;
  timeout?: number | undefined;
  /** The commands that the user named for checking fixes. */
  checks?: string[] | undefined;
  /** The independent tasks that their model could not do, and that are therefore the host's. */
  fallen?: string[] | undefined;
  /** The task that the host has been shown, with the state of the work tree at that moment. */
  handed?: { step: string; files: Record<string, string> } | undefined;
}

function pathOf(store: Store, run: string): string {
  return join(store.commonDir, 'gainsay', 'runs', `${run}.json`);
}

/** A consultation's folder can arrive in a stranger's branch, settings and all. A checkout cannot choose an inode. */
function sealOf(store: Store): string {
  return String(statSync(store.commonDir, { bigint: true }).ino);
}

export function saveSettings(store: Store, run: string, settings: RunSettings): void {
  mkdirSync(dirname(pathOf(store, run)), { recursive: true });
  replaceFile(pathOf(store, run), JSON.stringify({ v: 1, seal: sealOf(store), settings }), { mode: 0o600 });
}

/** Null if the run was not started here, or its worktree is gone: no other holds its files. */
export function loadSettings(store: Store, run: string): RunSettings | null {
  if (!existsSync(pathOf(store, run))) return null;
  const { seal, settings } = JSON.parse(readFileSync(pathOf(store, run), 'utf8'));
  return seal === sealOf(store) && (!settings.linked || existsSync(settings.cwd)) ? settings : null;
}
