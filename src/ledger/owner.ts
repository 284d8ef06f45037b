import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { hasCode } from '../core/errors.js';
import { sha256 } from '../core/text.js';

/** A process on another machine, or in another container, cannot be checked. It is assumed dead after a day. */
const FOREIGN_PROCESS_LIFE_MS = 24 * 60 * 60 * 1000;
const PID_NAMESPACE = '/proc/self/ns/pid';

/** The source of a pattern that matches any process's mark. */
export const OWNER_MARK = '\\d+-[0-9a-f]{8}';

function machineId(): string {
  return sha256(hostname() + (existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : '')).slice(0, 8);
}

/** Identifies this process in the names of its temporary files, so that they can be deleted once it is dead. */
export function ownerMark(): string {
  return `${process.pid}-${machineId()}`;
}

export function isOwnerGone(name: string, modifiedMs: number): boolean {
  const [pid, place] = name.split('-');
  if (place !== machineId()) return Date.now() - modifiedMs > FOREIGN_PROCESS_LIFE_MS;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return hasCode(error, 'ESRCH');
  }
}
