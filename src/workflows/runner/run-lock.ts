import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GainsayError } from '../../core/errors.js';
import { localPath } from '../../git/repository.js';
import { assertWritable } from '../../ledger/lock.js';
import { isOwnerGone, ownerMark } from '../../ledger/owner.js';
import type { RunPlace } from './session.js';

const PATIENCE_MS = 5000;
const HEARTBEAT_MS = 5000;
/** A holder in another container cannot be asked whether it lives, and a process id can be used again. */
const SILENCE_MS = 120_000;

/** Lets one process at a time carry a run on, so that no task is paid for, or edits files, twice. */
export async function withRunLock<Result>(
  { workspace: { store, signal }, label }: RunPlace,
  run: string,
  use: () => Promise<Result>,
): Promise<Result> {
  assertWritable(store);
  const folder = localPath(store, 'turns');
  const own = `${ownerMark()}-${randomUUID()}-${run}`;
  const lock = join(folder, own);
  mkdirSync(folder, { recursive: true });
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20 + Math.random() * 100, null, { signal })) {
    writeFileSync(lock, '');
    const rival = readdirSync(folder).find((name) => name !== own && name.endsWith(run) && isHeld(folder, name));
    if (!rival) break;
    rmSync(lock);
    if (Date.now() < deadline) continue;
    throw new GainsayError(
      'run-busy',
      `Process ${rival.split('-')[0]} is carrying on the run of ${label}. Wait for it, or stop it and try again.`,
    );
  }
  const heartbeat = setInterval(() => utimes(lock, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  try {
    return await use();
  } finally {
    clearInterval(heartbeat);
    rmSync(lock, { force: true });
  }
}

/** Whether a lock's owner is alive. Deletes the lock if not. */
function isHeld(folder: string, name: string): boolean {
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched < SILENCE_MS && !isOwnerGone(name, touched)) return true;
  rmSync(join(folder, name), { force: true });
  return false;
}
