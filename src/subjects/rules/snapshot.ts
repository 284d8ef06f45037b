import type { Round } from '../../core/case.js';
import type { Claim } from '../../core/events.js';
import type { ChangeSubject } from '../../core/subject.js';
import { maskCredentials } from '../../credentials/mask.js';

/** One file of a subject as reviewers get it: a document's text, or a patch. */
export interface Piece {
  path: string;
  title: string;
  text: string;
}

/** What a reviewer has already read of a change. */
export interface Coverage {
  round: Round;
  subject: ChangeSubject;
  /** The paths whose change, as it was in that round, this reviewer has read. */
  paths: Set<string>;
}

/** Where a reviewer says that a problem is. */
export interface Citation {
  path: string | null;
  line: number | null;
  quote: string | null;
}

/** Where the citation really is. */
export interface Grounded extends Pick<Claim, 'grounding' | 'path' | 'line' | 'location'> {
  side: NonNullable<Claim['side']>;
}

export type Grounder = (cited: Citation) => Grounded;

/** The files that were reviewed. */
export interface Snapshot {
  /** The subject's own files, which are searched when a quote is not where it was said to be. */
  subjectPaths: string[];
  /** Every path that a reviewer could have seen. */
  paths(): string[];
  /** A file's text, or null. */
  read(path: string): string | null;
  /** A changed file's text before the change, since a finding may quote a removed line. */
  readOld?(path: string): string | null;
  /** For a subject that is cited by something other than path and line, extends `ground` to understand that. */
  extendGrounder?(ground: Grounder): Grounder;
}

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
