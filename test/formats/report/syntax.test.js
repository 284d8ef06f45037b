import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reportKind } from '../../../src/formats/report/read/kind.ts';
import { readResolutionReport } from '../../../src/formats/report/read/parse-resolution.ts';
import { readReviewReport } from '../../../src/formats/report/read/review-report.ts';
import { validateReport } from '../../../src/formats/report/validate/validate.ts';
import {
  all,
  drop,
  editLine,
  LINKING_RESOLUTION,
  largePair,
  lineOf,
  POST_REVIEW,
  RESOLUTION,
  REVIEW,
  SECOND_RESOLUTION,
  set,
  setCell,
  swap,
} from './chain.js';

describe('a report as people save it', () => {
  test.each([
    ['a byte order mark before its first section', (text) => `\uFEFF${text.slice(text.indexOf('## '))}`],
    ['CRLF', swap('\n', '\r\n')],
    ['CR', swap('\n', '\r')],
    ['blank lines', swap('\n', '\n\n')],
    ['no last line end', (text) => text.trimEnd()],
    ['a title and contents on top', (text) => `Draft\n\n## Contents\n\n- Scope\n\n${text}`],
    ['spaces after headings', (text) => text.replace(/^## .*/gm, '$&  ')],
    ['indented tables with no backticks', (text) => text.replace(/^\|.*/gm, (row) => `  ${row.replaceAll('`', '')} `)],
    ['a field with no backticks', editLine('- Review chain ID', (line) => line.replaceAll('`', ''))],
    ['a value on a later line', swap('- Review chain ID: ', '- Review chain ID:\n\n  ')],
    ['wide spaces in card headings', (text) => text.replace(/^### .*/gm, (line) => line.replace(/ (?!to)/g, '  '))],
    ['a wide space in a status', (text) => text.replace('Finding F1', 'Finding  F1')],
    ["spaces after a challenge's effect", (text) => text.replace(/^- (?:Re-review verdict|Severity).*/gm, '$&  ')],
    ['an extra section', swap('## Report Contract\n', '## Report Contract\n\n## Notes\n')],
  ])('is valid with %s', (_, save) => {
    expect(validateReport(save(REVIEW))).toEqual([]);
    expect(validateReport(save(RESOLUTION), { sourceReport: save(REVIEW) })).toEqual([]);
    expect(readReviewReport(save(REVIEW)).findings.map(({ id }) => id)).toEqual(['F1', 'F2', 'F3', 'F4']);
  });

  test('is told that an escaped pipe still ends a cell', () => {
    const [first] = validateReport(setCell('Test Gaps', 'T1', 4, 'a \\| b')(REVIEW));
    expect(first).toMatchObject({ rule: 'R25', line: lineOf(REVIEW, '| `T1`') });
    expect(first.message).toContain('A cell cannot hold a pipe, even as \\|.');
  });

  test('is told that a space after a backtick keeps it in the value', () => {
    const text = editLine('- Recommendation', (line) => `${line} `)(REVIEW);
    expect(validateReport(text)).toEqual([
      { rule: 'R9', line: lineOf(REVIEW, '- Recommendation'), message: expect.stringContaining('not even a space') },
    ]);
  });

  test('takes the first of two fields, even from a code fence', () => {
    expect(validateReport(`\`\`\`\n- Recommendation: Pass\n\`\`\`\n${REVIEW}`)).toMatchObject([
      { rule: 'R34', line: 2 },
    ]);
  });
});

test('problems come in order of line, and a missing field is placed at its heading', () => {
  const text = all(drop('- Open question IDs'), set('Git mutation during review', 'commit'))(REVIEW);
  expect(validateReport(text)).toEqual([
    {
      line: lineOf(text, '- Git mutation'),
      rule: 'R6',
      message: 'Git mutation during review must be "None", but is "commit".',
    },
    {
      line: lineOf(text, '## Receiving Handoff'),
      rule: 'R37',
      message: 'Open question IDs must list exactly the questions: add F4.',
    },
  ]);
});

test.each([
  ['review', 'a review', REVIEW],
  ['resolution', 'a resolution', RESOLUTION],
  ['review', 'a type alone', '- Report type: `code-review`'],
  [null, 'free notes with like headings', '# Code Review Report\n\n## Scope\n\n## Blocker\n\n## Major\n\n## Minor\n'],
  [null, 'another kind of report', '## Report Contract\n\n- Report type: `audit`\n'],
  [null, 'an empty file', ''],
])('the kind is %s for %s', (kind, _, text) => {
  expect(reportKind(text)).toBe(kind);
});

test('a chain of 5,000 findings is valid, and a fault among them is found', () => {
  const { review, resolution } = largePair(5000);
  expect(validateReport(review)).toEqual([]);
  const text = setCell('Disposition Ledger', 'F4999', 9, 'None')(resolution);
  expect(validateReport(text, { sourceReport: review })).toMatchObject([{ rule: 'D27' }]);
});

test('any damage gives printable problems on real lines, never a crash', () => {
  const scraps = fc.constantFrom(
    '|',
    '`',
    '\n',
    '\r',
    '## ',
    '### F1 Major - ',
    ';',
    ':',
    '\u001B[2J',
    '\u2028',
    'F٣',
    '',
  );
  const splice = fc.tuple(fc.nat(), fc.nat(300), fc.oneof(scraps, fc.string({ unit: 'binary' })));
  const damaged = fc
    .tuple(fc.constantFrom(REVIEW, POST_REVIEW, RESOLUTION, LINKING_RESOLUTION, SECOND_RESOLUTION), fc.array(splice))
    .map(([whole, splices]) =>
      splices.reduce((text, [seed, cut, added]) => {
        const at = seed % (text.length + 1);
        return text.slice(0, at) + added + text.slice(at + cut);
      }, whole),
    );
  const related = fc.record(
    { sourceReport: damaged, parentReport: damaged, parentResolution: damaged, postReview: damaged },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(damaged, related, (text, others) => {
      const lines = text.split(/\r\n?|\n/).length;
      const problems = [...validateReport(text, others), ...(readReviewReport(text)?.disagreements ?? [])];
      expect(problems.filter(({ line, message }) => line < 1 || line > lines || /\p{Cc}/u.test(message))).toEqual([]);
      expect(readResolutionReport(text) !== null).toBe(reportKind(text) === 'resolution');
    }),
    { seed: 6, numRuns: 500 },
  );
});
