import type { Credential } from './credential.js';

export const PRIVATE_KEY = 'Private key';
export const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;

/** A run of base64. It never starts with `+`, which may be a diff's sign. */
export const KEY_WORD = /[A-Za-z0-9/][A-Za-z0-9+/=]*/g;

/** Room between two lines of a key for indentation, quotes, a diff's signs and fields such as `DEK-Info`. */
const MAX_GAP = 200;
const MIN_LINE_LENGTH = 32;

/**
 * The lines of each private key. They are found one by one, so that a key is still found when it is quoted, commented
 * out, cut short or inside a diff, and so that code between its header and its footer stays visible.
 */
export function findPrivateKeys(text: string): Credential[] {
  return [...text.matchAll(KEY_HEADER)].flatMap((header) => findKeyLines(text, header.index + header[0].length));
}

/** Whether the text is a key and no more, such as a PEM file or a service account's JSON, and so has no code to review. */
export function isKeyFile(text: string): boolean {
  return (
    /^\s*(?:-----BEGIN |Bag Attributes)|^\s*\{[^{]*"private_key_id"/.test(text) && findPrivateKeys(text).length > 0
  );
}

function findKeyLines(text: string, from: number): Credential[] {
  const words = new RegExp(`-----(?:BEGIN|END) |${KEY_WORD.source}`, 'g');
  words.lastIndex = from;
  const lines: Credential[] = [];
  // A key's last line is short. A short word is taken for one only if more of the key, or its footer, follows.
  let short: Credential[] = [];
  for (let word = words.exec(text); word; word = words.exec(text)) {
    if (word.index - (lines.at(-1)?.end ?? from) > MAX_GAP || word[0] === '-----BEGIN ') break;
    if (word[0] === '-----END ') return [...lines, ...short];
    const line = { kind: PRIVATE_KEY, start: word.index, end: words.lastIndex };
    if (text[line.end] === '(') continue;
    if (isFullLine(word[0])) {
      lines.push(...short, line);
      short = [];
    } else if (lines.length > 0 && !/^(?:.{1,3}|[A-Za-z][a-z]+|\d+)$/.test(word[0])) short.push(line);
  }
  return lines;
}

/** Base64 has many capitals, which tells it from a long name or path. A hexadecimal digest is no key either. */
function isFullLine(word: string): boolean {
  if (word.length < MIN_LINE_LENGTH || /^[0-9a-f]+$/i.test(word)) return false;
  return word.replace(/[^A-Z]+/g, '').length * 5 >= word.length;
}
