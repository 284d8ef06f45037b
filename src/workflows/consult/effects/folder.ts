import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GainsayError } from '../../../core/errors.js';
import { normalized, sha256 } from '../../../core/text.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { restoreCredentials } from '../../../credentials/restore.js';
import { saveFile } from '../../../ledger/whole-file.js';
import { isInside, readTextFile, realPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { MAX_PLAN_BYTES } from '../flow/plan.js';

export const RECORD = 'consultation.md';
export const PLAN = 'plan.md';

/** The consultation's folder, for a workspace whose ledger is the one inside it. */
export function consultationFolder({ store }: Workspace): string {
  return dirname(store.commonDir);
}

/** A file of the consultation. No link may lead it out of the folder. */
export function fileIn(folder: string, name: string): string {
  const path = join(folder, name);
  if (isInside(realPath(folder), realPath(path))) return path;
  throw new GainsayError(
    'outside-folder',
    `${path} is a link that leads out of the consultation's folder. Put a copy there.`,
  );
}

export function writeIn(folder: string, name: string, text: string): void {
  saveFile(fileIn(folder, name), text, { flush: false });
}

export function refuseLarge(text: string, shown: string): void {
  if (Buffer.byteLength(text) <= MAX_PLAN_BYTES) return;
  throw new GainsayError('too-large', `${shown} is over the limit of ${MAX_PLAN_BYTES / 1024} KB. Shorten it.`);
}

/** `plan.md` as it is saved, or nothing if it is absent. */
export function readRealPlan(folder: string): string {
  const path = fileIn(folder, PLAN);
  return existsSync(path) ? normalized(readTextFile(path)) : '';
}

/** A credential that the person typed into `plan.md` stays there. */
export function writePlan(folder: string, text: string): void {
  writeIn(folder, PLAN, restoreCredentials(text, readRealPlan(folder)));
}

/** The plan as a run holds it, with its credentials masked. Null if there is no plan, or nothing in it. */
export function readPlan(folder: string): string | null {
  const text = maskCredentials(readRealPlan(folder));
  return text.trim() === '' ? null : text;
}

/** The text of `plan.md`, if it differs from each of `known`. */
export function editedPlan(folder: string, ...known: (string | null)[]): string | null {
  const text = readPlan(folder);
  if (text === null || known.includes(text)) return null;
  refuseLarge(text, join(folder, PLAN));
  return text;
}

/** The checksum shows later whether anyone has edited the file. */
function addChecksum(text: string): string {
  return `${text}\n<!-- Gainsay rewrites this file. ${sha256(text).slice(0, 16)} -->\n`;
}

/** Writes `consultation.md`. If someone has edited it, their version is copied first, and the copy's name returned. */
export function writeRecord(folder: string, text: string, earlier: string | null): string | null {
  const path = fileIn(folder, RECORD);
  const bytes = existsSync(path) ? readFileSync(path) : null;
  const old = normalized(bytes?.toString() ?? '');
  const isOurs = maskCredentials(old) === earlier || old === addChecksum(old.slice(0, old.lastIndexOf('\n<!--')));
  const copy = bytes && !isOurs ? `consultation.edited-${sha256(bytes).slice(0, 8)}.md` : null;
  if (bytes && copy) writeFileSync(fileIn(folder, copy), bytes);
  if (old !== addChecksum(text)) writeIn(folder, RECORD, addChecksum(text));
  return copy;
}
