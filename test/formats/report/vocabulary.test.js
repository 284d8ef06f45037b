import fc from 'fast-check';
import { expect, test } from 'vitest';
import { issueFingerprint, issueKey, issueKeyFault, readIssueKey } from '../../../src/formats/report/vocabulary.ts';
import { keyOf } from './chain.js';

const keyFor = (entry) => issueKey('behavior', { entry, contract: 'kept', effect: 'lost' });

test("a fingerprint is the SHA-256 of the key's bytes", () => {
  expect(issueFingerprint('abc')).toBe('ifp-sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});

test.each(['ec2', 'see F12', 'Generation  1', 'line\t7', 'a#l3', 'localhost:3000', '10:30', 'données:4', 'F٣'])(
  '"%s" is local identity',
  (entry) => expect(issueKeyFault('behavior', keyOf(entry))).toMatch(/line number or an ID/),
);

test.each(['S3', 'i18n', 'éF1', 'F1é', 'generation 2', 'deadline 5', 'ratio: 3', 'x:3d'])('"%s" is not', (entry) =>
  expect(issueKeyFault('behavior', keyOf(entry))).toBeNull(),
);

test.each([
  ['GET /api/v2/users', 'GET /api/v-2/users'],
  ['returns `Promise<void>`; items[0] | null', "returns 'Promise(void)', items(0) / null"],
  ['src/loans.js:12:3', 'src/loans.js'],
  ['src/loans.js#L4-L9', 'src/loans.js'],
  ['the check on line 40', 'the check on a line'],
  ['localhost:3000', 'localhost-3000'],
  ['TBD', 'stated as TBD'],
  [' \n', 'not stated'],
])('a key writes %j as %j', (words, part) => {
  expect(readIssueKey('behavior', keyFor(words)).entry).toBe(part);
});

test('any words make a valid key that fits in a cell', () => {
  const scraps = [
    'v',
    'EC',
    'line',
    'generation',
    '#L',
    '1',
    '٣',
    ':',
    '.js',
    ' ',
    '\n',
    '-',
    ';',
    '|',
    '`',
    '<',
    '>',
    '[',
    'none',
  ];
  const words = fc.oneof(fc.string({ unit: fc.constantFrom(...scraps) }), fc.string({ unit: 'binary' }));
  const parts = fc.record({ entry: words, contract: words, effect: words });
  fc.assert(
    fc.property(fc.constantFrom('behavior', 'test-gap'), parts, (kind, given) => {
      const key = issueKey(kind, given);
      expect(issueKeyFault(kind, key)).toBeNull();
      expect(key).not.toMatch(/[|`\r\n]|\s$/);
    }),
    { seed: 6, numRuns: 5000 },
  );
});
