import { findCredentials } from './find.js';
import { makeMask, maskCredentials } from './mask.js';
import { KEY_WORD, PRIVATE_KEY } from './private-keys.js';

const HEADING = /^(@@ [-+\d, ]+ @@) .*/gm;

/**
 * Masks one file's patch. A patch can show part of a credential without what identifies it: lines of a private key
 * without their header, or the first 80 bytes of a line as a hunk's heading. `sides`, the file's whole texts, show these.
 */
export function maskPatch(patch: string, sides: string[]): string {
  const keyLines = new Map<string, string>();
  let isClean = true;
  for (const side of sides) {
    for (const credential of findCredentials(side)) {
      isClean = false;
      if (credential.kind !== PRIVATE_KEY) continue;
      keyLines.set(side.slice(credential.start, credential.end), makeMask(side, credential));
    }
  }
  if (isClean) return maskCredentials(patch);
  return maskCredentials(patch.replace(HEADING, '$1')).replace(KEY_WORD, (word) => keyLines.get(word) ?? word);
}
