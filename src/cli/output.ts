import { stripVTControlCharacters, styleText } from 'node:util';
import type { Command } from 'commander';
import { printable } from '../core/text.js';

export const EXIT = { done: 0, no: 1, error: 2, inconclusive: 3, waiting: 4, interrupted: 130 } as const;

/** Aborted by Ctrl-C, once a command has asked for its context. */
export const interruption = new AbortController();

type Tone = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export function isLive(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** Colours the text, unless the stream is not a terminal or colour is turned off. */
export function paint(tone: Tone, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return isLive(stream) && text !== '' ? styleText(tone, text, { validateStream: false }) : text;
}

/** JSON with control characters escaped, so that it is safe to print in a terminal. */
export function jsonText(value: unknown, indent = 2): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`;
}

/**
 * Prints a command's result and sets its exit code. Text from users and models must reach `text` through `oneLine`,
 * `printable` or `wrapped`.
 */
export function finish<Result extends object>(
  command: Command,
  result: Result,
  text: (result: Result) => string,
  code: number = EXIT.done,
): void {
  process.stdout.write(command.optsWithGlobals().json ? jsonText(result) : `${text(result).trimEnd()}\n`);
  process.exitCode = code;
}

/** Untrusted prose, indented, and folded to the terminal's width if there is one. */
export function wrapped(text: string, indent: string): string {
  const width =
    process.stdout.isTTY && process.stdout.columns > 0
      ? Math.max(Math.min(process.stdout.columns, 110) - indent.length - 1, 30)
      : 0;
  const given = printable(text).trim().split('\n');
  const folded = width
    ? given.flatMap((line) => line.match(new RegExp(`.{1,${width}}(?:\\s|$)|\\S+\\s?`, 'gu')) ?? [''])
    : given;
  return folded.map((line) => `${indent}${line}`.trimEnd()).join('\n');
}

/** A terminal gets the text without control characters. A pipe gets it byte for byte. */
export function safeForStdout(text: string): string {
  return process.stdout.isTTY ? printable(text) : text;
}

/** The characters of Chinese, Japanese and Korean, which take two columns of a terminal. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/g;

/** Rows in columns. Cells may be painted. */
export function table(rows: string[][], indent = ''): string {
  const visibleWidth = (cell: string): number => stripVTControlCharacters(cell).replace(WIDE, '  ').length;
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, visibleWidth(cell));
  const padded = (cell: string, at: number, row: string[]): string =>
    at === row.length - 1 ? cell : cell + ' '.repeat((widths[at] ?? 0) - visibleWidth(cell));
  return rows.map((row) => `${indent}${row.map(padded).join('  ')}`.trimEnd()).join('\n');
}
