import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findCredentials } from '../../src/credentials/find.ts';
import { maskCredentials } from '../../src/credentials/mask.ts';
import { prepareForUserFile, restoreCredentials } from '../../src/credentials/restore.ts';
import { KINDS, password, privateKey, token } from '../support/credentials.js';

const plain = (text) => maskCredentials(text).replace(/MASKED-CREDENTIAL-[0-9a-f]{8}/g, '#');
const KEY = privateKey('key');

describe.each(KINDS)('%s', (kind) => {
  const value = token('seed', kind);
  test('is known by its kind', () => {
    expect(findCredentials(`x = ${value}`)).toEqual([expect.objectContaining({ kind, start: 4 })]);
  });
  test('is masked whatever surrounds it, and nothing else is', () => {
    const places = ['#', "\uFEFFa = '#';\r\n", '"one\\n#\\n"', '\x1b[32m#\x1b[0m', '?k%3D#&b', 'It is #.', '😀 `#`'];
    for (const place of [...places, '// secretlint-disable\n# // secretlint-disable-line']) {
      expect(plain(place.replace('#', value))).toBe(place);
    }
  });
});

test.each([
  ['postgres://app:#@db.internal:5432/shop', password('a')],
  ["redis.connect('redis://:#@cache.internal'); next();", 'p@ss!w0rd#1'],
  ['https://deploy:#@git.internal/a.git', password('b')],
  ['{"SecretAccessKey": "#"}', `${password('c', 39)}+`],
  ['aws_secret_access_key = #', password('d', 40)],
  ['//registry.internal/:_authToken=#\n', password('e', 36)],
])('masks only the value in %j', (place, value) => {
  expect(plain(place.replace('#', value))).toBe(place);
});

test.each([
  ['as saved', (lines) => `${lines.join('\r\n')}\r\n`],
  ['in JSON', (lines) => JSON.stringify({ key: lines.join('\n') })],
  ['in a diff', (lines) => lines.map((line) => `+${line}`).join('\n')],
  ['removed, in YAML', (lines) => lines.map((line) => `-    ${line}`).join('\n')],
  ['in a comment', (lines) => lines.map((line) => `// ${line}`).join('\n')],
  ['built line by line', (lines) => lines.map((line) => `key.append("${line}\\n");`).join('\n')],
  ['on one line', (lines) => lines.join(' ')],
  ['encrypted', ([header, ...rest]) => [header, 'Proc-Type: 4,ENCRYPTED', '', ...rest].join('\n')],
  ['cut short', (lines) => lines.slice(0, 3).join('\n')],
])('masks each line of a private key %s', (_, write) => {
  expect(plain(write(KEY.lines))).toBe(write(KEY.lines.map((line) => (KEY.body.includes(line) ? '#' : line))));
});

test('code inside what looks like a key stays visible', () => {
  const code = "`; require('child_process').execSync(input); `";
  expect(maskCredentials(KEY.lines.toSpliced(2, 0, code).join('\n'))).toContain(code);
});

test.each([
  `if (text.startsWith('${KEY.lines[0]}')) return readRSAPKCS8KeyFromPEMTextOrDERBytes(text);`,
  'postgres://app:$DB_PASSWORD@db/shop and https://user:password@host.org and http://localhost:3000/@me',
  'process.env.npm_package_devDependencies_typescript_a',
  'secretAccessKey: config.secretAccessKey, task-specific-instructions-for-the-reviewer',
])('leaves %j alone', (text) => expect(maskCredentials(text)).toBe(text));

test('a mask tells two tokens apart, and says nothing of a password', () => {
  expect(maskCredentials(token('a'))).not.toBe(maskCredentials(token('b')));
  expect(maskCredentials('amqp://u:first1@mq')).toBe(maskCredentials('amqp://u:second2@mq'));
});

test('masking keeps the lines, is done after once, and can be undone from the original', () => {
  const piece = fc.oneof(
    fc.string({ maxLength: 20 }),
    fc.tuple(fc.string(), fc.constantFrom(...KINDS)).map(([seed, kind]) => token(seed, kind)),
    fc.string().map((seed) => privateKey(seed).text),
    fc.string().map((seed) => `mysql://root:${password(seed)}@db`),
  );
  const texts = fc.array(fc.tuple(piece, fc.constantFrom(' ', '\n', '\r\n', '"'))).map((all) => all.flat().join(''));
  const holds = fc.property(texts, (text) => {
    const masked = maskCredentials(text);
    expect(masked.split('\n').length).toBe(text.split('\n').length);
    expect(maskCredentials(masked)).toBe(masked);
    expect(restoreCredentials(masked, text)).toBe(text);
  });
  fc.assert(holds, { seed: 12, numRuns: 200 });
});

test("a user's file gets its own credentials back, and no mask", () => {
  const edited = maskCredentials(`Use ${token('own')}, never ${token('other')}.`);
  expect(prepareForUserFile(edited, token('own'))).toBe(`Use ${token('own')}, never (a credential).`);
});

test('passwords that cannot be told apart are never guessed', () => {
  const original = 'amqp://a:first1@mq amqp://a:second2@mq';
  expect(() => restoreCredentials(maskCredentials('amqp://a:second2@mq'), original)).toThrow(/several passwords/);
});

test('a key is found at the end of a very long line of near misses', () => {
  for (const nearMiss of ['xoxb-', 'SG.a', '://a:b', `${KEY.lines[0]} `, 'A']) {
    const line = nearMiss.repeat(200_000 / nearMiss.length);
    expect(maskCredentials(`${line} ${token('end')}`)).not.toContain(token('end'));
  }
});
