import { createHash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Text as Gainsay compares it: no byte order mark, and LF line ends. */
export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** The lines of a file, without its byte order mark, whichever line ends it has. */
export function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
}

/** Without anything that a terminal would act on or that would reorder what is shown. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim());
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** `3 findings`, `1 finding`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // `toLocaleString` would load the locale's data, which takes as long as five calls to git.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Lower-case words joined by hyphens, safe as a file name. */
export function slugify(text: string): string {
  const words =
    text
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  return [...words.join('-')].slice(0, 60).join('').replace(/-$/, '');
}

type OptionalText = string | false | null | undefined;

/** Joins the texts that are not empty, one to a line. */
export function lines(...texts: OptionalText[]): string {
  return texts.filter(Boolean).join('\n');
}

/** Joins the texts that are not empty, with a blank line between them. */
export function paragraphs(...texts: OptionalText[]): string {
  return texts.filter(Boolean).join('\n\n');
}

/** The first `limit` names, and how many others there are. */
export function joinNames(names: string[], limit = 10, other = 'other'): string {
  const rest = names.length - limit;
  return `${names.slice(0, limit).join(', ')}${rest > 0 ? ` and ${counted(rest, other)}` : ''}`;
}

/** How often each word of `order` is among `words`, such as `1 missing, 3 done`. */
export function tally(order: readonly string[], words: string[]): string {
  const counts = order.map((word) => ({ word, count: words.filter((one) => one === word).length }));
  return counts.flatMap(({ word, count }) => (count > 0 ? `${count} ${word}` : [])).join(', ');
}

/** Past this many edits, comparing two texts is slow, and its result is no easier to read than the texts. */
export const MAX_EDITS = 2000;
