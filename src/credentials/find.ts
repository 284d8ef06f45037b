import type { Credential } from './credential.js';
import { findByPattern, PATTERN_SOURCES } from './patterns.js';
import { findPrivateKeys, KEY_HEADER } from './private-keys.js';
import { findTokens, POSSIBLE_TOKEN } from './secretlint.js';

export const MASK_PREFIX = 'MASKED-CREDENTIAL-';

/** Every text that holds a credential matches this, as a JavaScript or a Perl regular expression. Few others do. */
export const QUICK_SEARCH = [POSSIBLE_TOKEN.source, KEY_HEADER.source, ...PATTERN_SOURCES]
  .join('|')
  .replace(/\(\?<\w+>/g, '(?:');

const quickSearch = new RegExp(QUICK_SEARCH);

/** The credentials in a text, in order and without overlap. The time is linear in the text's length. */
export function findCredentials(text: string): Credential[] {
  if (!quickSearch.test(text)) return [];
  // In a string literal or in JSON, the `n` of a `\n` is not part of the word that follows it.
  const plain = text.replace(/\\[nrt]/g, '  ');
  const found = [...findTokens(plain), ...findPrivateKeys(plain), ...findByPattern(plain)]
    .filter(({ start }) => !text.startsWith(MASK_PREFIX, start))
    .sort((a, b) => a.start - b.start);
  const merged: Credential[] = [];
  for (const credential of found) {
    const last = merged.at(-1);
    if (last && credential.start < last.end) last.end = Math.max(last.end, credential.end);
    else merged.push(credential);
  }
  return merged;
}
