import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Store } from '../../git/repository.js';
import { runSettingsPath } from '../../ledger/kept.js';
import { saveFile } from '../../ledger/whole-file.js';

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
  /** Independent tasks that their model failed to do, and that the host must do. */
  leftToHost?: string[] | undefined;
  /** The task that the host has been shown, with the state of the work tree at that moment. */
  hostTask?: { step: string; files: Record<string, string> } | undefined;
  shownToHost?: ShownToHost | undefined;
}

/** What the host has read since it last asked for a step whole. */
export interface ShownToHost {
  /** The step that first showed each set of instructions, by their digest. */
  instructions: Record<string, string>;
  /** The latest text of each block, by its title. */
  material: Record<string, string>;
}

/** Ties settings to this folder by its inode, so that settings committed to a stranger's branch are never used. */
function readSeal(store: Store): string {
  return String(statSync(store.commonDir, { bigint: true }).ino);
}

export function saveSettings(store: Store, run: string, settings: RunSettings): void {
  saveFile(runSettingsPath(store, run), JSON.stringify({ v: 1, seal: readSeal(store), settings }), { mode: 0o600 });
}

/** Null if the run was not started here, or its worktree is gone: no other holds its files. */
export function loadSettings(store: Store, run: string): RunSettings | null {
  if (!existsSync(runSettingsPath(store, run))) return null;
  const { seal, settings } = JSON.parse(readFileSync(runSettingsPath(store, run), 'utf8'));
  return seal === readSeal(store) && (!settings.linked || existsSync(settings.cwd)) ? settings : null;
}
