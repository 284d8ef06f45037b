import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Case } from '../../core/case.js';
import type { Event } from '../../core/events.js';
import type { Run } from '../../core/run.js';
import { localPath, type Store } from '../../git/repository.js';
import { loadSettings } from './settings.js';

/*
 * A step can hold a person's decision, which this clone would then sign, or their leave to run a command. Anyone who
 * can push can add a step to a run that was synced, so the ids of the events that this clone wrote are noted here.
 */

function notesPath(store: Store, run: string): string {
  return localPath(store, 'runs', `${run}.events`);
}

/** Call it before the events are committed, so that none of this clone's is ever without its note. */
export function noteOwnEvents(store: Store, run: string, events: Event[]): void {
  const path = notesPath(store, run);
  // A run that an earlier version started has no notes, and must not get only some.
  if (!existsSync(path) && !events.some(({ id }) => id === run)) return;
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, events.map(({ id }) => `\n${id}`).join(''), { flush: true });
}

export function hasForeignEvent(store: Store, { events }: Case, run: string): boolean {
  if (!existsSync(notesPath(store, run))) return false;
  const own = new Set(readFileSync(notesPath(store, run), 'utf8').split('\n'));
  return events.some((event) => 'run' in event && event.run === run && !own.has(event.id));
}

/** Whether the run was started in this clone, and no other has added to it. */
export function isOwnRun(store: Store, kase: Case, { id }: Run): boolean {
  return loadSettings(store, id) !== null && !hasForeignEvent(store, kase, id);
}
