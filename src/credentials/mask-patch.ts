import { findCredentials } from './find.js';
import { makeMask, maskCredentials } from './mask.js';
import { KEY_WORD, PRIVATE_KEY } from './private-keys.js';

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
