import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../core/text.js';
import { maskCredentials } from '../credentials/mask.js';
import { ensureStore, localPath, type Store } from '../git/repository.js';
import { isOwnerGone, ownerMark } from './owner.js';
import { saveFile } from './whole-file.js';

/*
 * The ledger cannot tell a running round from a killed one, so a round keeps a note on this machine while it runs. The
 * note also holds the command that resumes it, which may name a `cmd:` reviewer and so must stay out of the ledger.
 */

interface RoundNote {
  /** The process that holds the round. Null once it has given up. */
  owner: string | null;
  cwd: string;
  command: string | null;
}

const HEARTBEAT_MS = 10_000;
/** A note that is not rewritten for this long has no owner, even if another process now has the same id. */
const STALE_MS = 120_000;

/** Runs `work` with a note for the round that has this key. The note stays behind unless the work finishes. */
export async function whileRoundRuns<Result>(
  store: Store,
  { key, cwd, command }: { key: string } & Omit<RoundNote, 'owner'>,
  work: () => Promise<Result>,
): Promise<Result> {
  const path = notePath(store, key);
  const write = (owner: string | null): void => {
    const note: RoundNote = { owner, cwd, command: command && maskCredentials(command) };
    saveFile(path, JSON.stringify(note), { flush: false });
  };
  ensureStore(store);
  write(ownerMark());
  const heartbeat = setInterval(write, HEARTBEAT_MS, ownerMark()).unref();
  try {
    const result = await work();
    rmSync(path, { force: true });
    return result;
  } catch (error) {
    write(null);
    throw error;
  } finally {
    clearInterval(heartbeat);
  }
}

/** Null if the round has finished, or was held on another machine. */
export function readRoundNote(store: Store, key: string): (RoundNote & { isRunning: boolean }) | null {
  return readNote(notePath(store, key));
}

function readNote(path: string): ReturnType<typeof readRoundNote> {
  if (!existsSync(path)) return null;
  try {
    const { mtimeMs } = statSync(path);
    const note: RoundNote = JSON.parse(readFileSync(path, 'utf8'));
    const isRunning = note.owner !== null && Date.now() - mtimeMs < STALE_MS && !isOwnerGone(note.owner, mtimeMs);
    return { ...note, isRunning };
  } catch {
    // The round ended just now, or a power cut left the note empty.
    return null;
  }
}

/** A name for each round that is running now. */
export function listRunningRounds(store: Store): string[] {
  const folder = localPath(store, 'rounds');
  return existsSync(folder) ? readdirSync(folder).filter((name) => readNote(join(folder, name))?.isRunning) : [];
}

function notePath(store: Store, key: string): string {
  return localPath(store, 'rounds', sha256(key));
}
