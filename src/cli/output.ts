import type { Command } from 'commander';
import { printable } from '../core/text.js';

export const EXIT = { done: 0, no: 1, error: 2, inconclusive: 3, waiting: 4, interrupted: 130 } as const;

/** Aborted by Ctrl-C, once a command has asked for its context. */
export const interruption = new AbortController();

type Tone = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
const CODES: Record<Tone, [open: number, close: number]> = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
};

export function isLive(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** Colour, on a terminal that wants it. */
export function paint(tone: Tone, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const [open, close] = CODES[tone];
  return isLive(stream) && text !== '' ? `\x1b[${open}m${text}\x1b[${close}m` : text;
}

/** JSON with nothing in it that a terminal would act on. */
export function jsonText(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`;
}

/**
 * Prints a command's result and sets its exit code. Text from users and models must reach `text` through `oneLine`,
 * `printable` or `wrapped`.
 */
export function finish(command: Command, result: object, text: () => string, code: number = EXIT.done): void {
  process.stdout.write(command.optsWithGlobals().json ? jsonText(result) : `${text().trimEnd()}\n`);
  process.exitCode = code;
}

/** Untrusted prose, indented, and folded to the terminal's width if there is one. */
export function wrapped(text: string, indent: string): string {
  const width =
    process.stdout.isTTY && process.stdout.columns > 0
      ? Math.max(Math.min(process.stdout.columns, 110) - indent.length - 1, 30)
      : 0;
  const lines = printable(text).trim().split('\n');
  const folded = width
    ? lines.flatMap((line) => line.match(new RegExp(`.{1,${width}}(?:\\s|$)|\\S+\\s?`, 'gu')) ?? [''])
    : lines;
  return folded.map((line) => `${indent}${line}`.trimEnd()).join('\n');
}

/** Rows in columns. Cells may be painted. */
export function table(rows: string[][], indent = ''): string {
  const visibleWidth = (cell: string): number => cell.replace(/\p{Cc}\[\d+m/gu, '').length;
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, visibleWidth(cell));
  const padded = (cell: string, at: number, row: string[]): string =>
    at === row.length - 1 ? cell : cell + ' '.repeat((widths[at] ?? 0) - visibleWidth(cell));
  return rows.map((row) => `${indent}${row.map(padded).join('  ')}`.trimEnd()).join('\n');
}

/** The paragraphs that are not empty, a blank line apart. */
export function paragraphs(...texts: (string | false | null | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}
