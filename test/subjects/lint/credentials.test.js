import { expect, it } from 'vitest';
import { findSuspects, reportCredentials } from '../../../src/subjects/lint/credentials.ts';
import { password, privateKey, token } from '../../support/credentials.js';

const lint = (path, text) => reportCredentials([{ path, suspects: findSuspects(path, text) }]);
const AWS = token('lint', 'AWS access key');
const KEY = privateKey('lint');

it('names each kind of credential once, with its line, and quotes none', () => {
  const findings = lint('a.js', `start\nuse('${AWS}')\n${KEY.text}`);
  expect(findings).toMatchObject([
    { title: 'AWS access key added to a.js', line: 2, severity: 'blocker', quote: null },
    { title: 'Private key added to a.js', line: 4, severity: 'blocker', quote: null },
  ]);
  expect(JSON.stringify(findings)).not.toContain(AWS);
});

it.each([
  ['.env', 'PORT=3000\n'],
  ['api/.env.production', 'DB_PASSWORD=hunter22\n'],
  ['store.p12', '\x30\x82\x01'],
  ['a.py', `connect("postgres://app:${password('a')}@db.acme.io/shop")`],
])('blocks %s', (path, text) => expect(lint(path, text)).toMatchObject([{ path, severity: 'blocker' }]));

it.each([
  ['a.js', `const key = '${AWS.slice(0, 13)}EXAMPLE';`],
  ['a.js', `const header = '${KEY.lines[0]}';`],
  ['compose.yaml', 'url: postgres://postgres:postgres@db/shop'],
  ['.env.production', 'PUBLIC_URL=/shop\nAPI_TOKEN=\n'],
  ['.env.example', 'DB_PASSWORD=changeme\n'],
])('lets %s pass: %j', (path, text) => expect(lint(path, text)).toEqual([]));

it('only remarks on a credential in test data', () => {
  expect(lint('test/keys.js', AWS)).toMatchObject([{ severity: 'minor' }]);
});
