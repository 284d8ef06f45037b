import { expect, it } from 'vitest';
import { lintChange } from '../../src/review/lint/change.ts';

const lint = (path, ...lines) =>
  lintChange([{ path, added: lines.map((text, index) => ({ line: index + 10, text })) }]);
// Assembled here so that secret scanners do not take this file for a leak.
const KEY = ['AKIA', 'Q7RW2MZP', 'K4TNB6VD'].join('');
const PEM = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');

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
  ['a.js', `const key = '${KEY.slice(0, 13)}EXAMPLE';`],
  ['a.js', `const header = '${PEM}';`],
])('lets %s pass: %j', (path, text) => expect(lint(path, text)).toEqual([]));

it('names a credential without quoting it', () => {
  const findings = lint('a.js', `it.only('${KEY}')`, PEM, 'Qk9'.repeat(20));
  expect(findings.map(({ title }) => title)).toEqual(['AWS access key added to a.js', 'Private key added to a.js']);
  expect(JSON.stringify(findings)).not.toContain(KEY);
});

it('only remarks on a credential in test data', () => {
  expect(lint('test/keys.js', KEY)).toMatchObject([{ severity: 'minor' }]);
});
