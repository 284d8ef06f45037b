import { maskCredentials } from '../../credentials/mask.js';
import type { Snapshot } from './grounding.js';

/** The files as a model saw them, and as a page may show them. An excerpt cut from these holds no part of a key. */
export function maskSnapshot(snapshot: Snapshot): Snapshot {
  const mask = (text: string | null | undefined): string | null =>
    typeof text === 'string' ? maskCredentials(text) : null;
  return {
    ...snapshot,
    read: (path) => mask(snapshot.read(path)),
    readOld: (path) => mask(snapshot.readOld?.(path)),
  };
}
