import { addToList } from '../core/lists.js';
import { sha256 } from '../core/text.js';
import type { Credential } from './credential.js';
import { findCredentials, MASK_PREFIX } from './find.js';
import { KEY_WORD, PRIVATE_KEY } from './private-keys.js';

export const MASK = new RegExp(`${MASK_PREFIX}[0-9a-f]{8}`, 'g');

/** Replaces the value of each credential with a mask. Every line keeps its number, and masking twice changes nothing. */
export function maskCredentials(text: string): string {
  let masked = '';
  let from = 0;
  for (const credential of findCredentials(text)) {
    masked += text.slice(from, credential.start) + makeMask(text, credential);
    from = credential.end;
  }
  return masked + text.slice(from);
}

/** A copy of plain JSON data with every string masked. */
export function maskData<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data, (_, value) => (typeof value === 'string' ? maskCredentials(value) : value)));
}

/** Each mask that `text` would get, with the value behind each of its uses, in order. */
export function listMasks(text: string): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const credential of findCredentials(text)) {
    addToList(values, makeMask(text, credential), text.slice(credential.start, credential.end));
  }
  return values;
}

/**
 * One value has one mask everywhere, so a quote still grounds and a reviewer can tell that a key was replaced. A
 * password could be guessed from its digest, so its mask is made from its user and host.
 */
function makeMask(text: string, { start, end, account }: Credential): string {
  return MASK_PREFIX + sha256(account ? `${account.user}@${account.host}` : text.slice(start, end)).slice(0, 8);
}

const HEADING = /^(@@ [-+\d, ]+ @@) .*/gm;

/**
 * Masks one file's patch. A patch can show part of a credential without what identifies it: lines of a private key
 * without their header, or the first 80 bytes of a line as a hunk's heading. `sides`, the file's whole texts, show these.
 */
export function maskPatch(patch: string, sides: string[]): string {
  const found = sides.flatMap((side) => findCredentials(side).map((credential) => ({ ...credential, side })));
  if (found.length === 0) return maskCredentials(patch);
  const keys = found.filter(({ kind }) => kind === PRIVATE_KEY);
  const keyLines = new Map(keys.map((line) => [line.side.slice(line.start, line.end), makeMask(line.side, line)]));
  return maskCredentials(patch.replace(HEADING, '$1')).replace(KEY_WORD, (word) => keyLines.get(word) ?? word);
}
