import { expect, it } from 'vitest';
import { lintChange } from '../../../src/subjects/lint/change.ts';

const lint = (path, ...lines) =>
  lintChange([{ path, added: lines.map((text, index) => ({ line: index + 10, text })) }]);

it.each([
  ['a.c', `${'<'.repeat(7)} HEAD`, 'blocker'],
  ['a.c', `${'>'.repeat(7)} topic`, 'blocker'],
  ['a.test.ts', "  it.only('moors', () => {", 'major'],
  ['a.js', '  debugger;\r', 'major'],
  ['a.py', '    breakpoint()', 'major'],
])('flags %s: %j', (path, text, severity) => {
  expect(lint(path, text)).toMatchObject([{ path, line: 10, quote: text.trim(), severity }]);
});

it.each([
  ['a.md', '======='],
  ['a.md', 'debugger'],
  ['a.js', '// it.only( is forbidden'],
  ['a.js', 'debugger; // eslint-disable-line'],
  ['a.js', 'fit("width")'],
])('lets %s pass: %j', (path, text) => expect(lint(path, text)).toEqual([]));
