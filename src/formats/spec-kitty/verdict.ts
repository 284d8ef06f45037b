import * as z from 'zod';
import { tryOr } from '../../core/errors.js';
import { sha256 } from '../../core/text.js';

export interface ImportedVerdict {
  /** The same in every import of the same record, on any machine. */
  foreignId: string;
  verdict: 'approved' | 'rejected';
  override: boolean;
  by: string;
  /** An ISO 8601 time in UTC. */
  at: string | null;
  message: string;
  /** The name of the cycle file that holds it, if one does. */
  file: string | null;
}

/** A verdict as a cycle file or the event log records it. */
export interface RecordedVerdict {
  verdict: ImportedVerdict;
  /** The cycle files that hold it, or that its event points at. */
  names: string[];
  /** Whether a later event took it back without giving another. */
  withdrawn?: boolean | undefined;
}

export function foreignId(...parts: (string | number | null)[]): string {
  return `spec-kitty:${sha256(JSON.stringify(parts)).slice(0, 32)}`;
}

/** An override has one id, whether a file, the log or both record it. */
export function overrideVerdict(
  folder: string,
  { by, at, message, file }: Pick<ImportedVerdict, 'by' | 'at' | 'message' | 'file'>,
): ImportedVerdict {
  const id = foreignId(folder, 'override', by, at?.slice(0, 19) ?? null, message);
  return { foreignId: id, verdict: 'approved', override: true, by, at, message, file };
}

/** A time with no zone is taken as UTC, so that it does not depend on the machine. */
export function readTime(value: unknown): string | null {
  const parts = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(asText(value));
  const time = new Date(parts ? `${parts[1]}T${parts[2] ?? '00:00'}${parts[3] ?? 'Z'}` : Number.NaN);
  return Number.isNaN(time.getTime()) ? null : time.toISOString();
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value.trim() : '';
}

export type Fields = Record<string, unknown>;

/** What `parse` returns, or null if it throws or returns anything but an object. */
export function tryFields(parse: () => unknown): Fields | null {
  return tryOr(() => z.record(z.string(), z.unknown()).parse(parse()), null);
}
