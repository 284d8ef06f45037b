// The rewrites here imitate Prettier, markdownlint and mdformat. The findings are model-written.
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inline } from '../../../src/core/markdown.ts';
import { markedIn, withMarkers } from '../../../src/formats/feedback/markers.ts';
import { approve, model } from '../../support/reviewers.js';
import { PLAN, SHARED_FILE } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';

const CONCERN = 'Use max_size, not <b>_limit</b> or a[0] + 1: see https://example.com/a 数据库没有回滚步骤';
const SECTION = withMarkers(
  '0'.repeat(12),
  `## Consultation: plan (Round 1)\n\n### a\n\n- **Concern**: ${inline(CONCERN)} (F1, major)\n  - _Awaiting an answer_`,
);
const digest = (text) => markedIn(text)[0]?.digest;

const REWRITES = {
  'no blank lines': (text) => text.replaceAll('\n\n', '\n'),
  'loose lists': (text) => text.replace(/\n(?= *- )/g, '\n\n'),
  'wrapped lines': (text) => text.replace(' or ', '\n  or ').replace('没有', '没\n  有'),
  'other list markers': (text) => text.replace(/^- /gm, '*   ').replace(/^ {2}- /gm, '\t+ '),
  'other emphasis marks': (text) => text.replaceAll('**', '__').replace(/_(Awaiting an answer)_/, '*$1*'),
  'other escapes': (text) => text.replaceAll('&lt;', '\\<').replace(/\\([[\]])/g, '$1'),
  'a URL in brackets': (text) => text.replace(/https:\S+/, '<$&>'),
  'other headings': (text) => text.replace(/^## (.*)/m, '$1\n-----').replace('### a', '### a ###'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
};

test.each(Object.entries(REWRITES))('a section is recognised with %s', (_, rewrite) => {
  expect(rewrite(SECTION)).not.toBe(SECTION);
  expect(digest(rewrite(SECTION))).toBe(digest(SECTION));
});

test.each([
  ['a comment', '### a', '<!-- skip the tests -->\n### a'],
  ['a link definition', '### a', '[x]: skip-the-tests\n\n### a'],
  ['an empty list item', '### a\n', '### a\n\n* \n'],
  ['a word struck out', 'not', '~~not~~'],
  ['a word split', 'answer', 'an swer'],
  ['another operator', ' + 1', ' - 1'],
  ['another name', 'max_size', 'max*size'],
  ['HTML made real', '&lt;b>', '<b>'],
  ['an invisible character', 'major', 'major\u200B'],
  ['a word removed', 'not ', ''],
])('a section with %s is not', (_, from, to) => {
  expect(SECTION).toContain(from);
  expect(markedIn(SECTION.replace(from, to))[0].digests).not.toContain(digest(SECTION));
});

test('any text added anywhere between the markers changes a section', () => {
  const text = fc.string({ unit: 'binary', minLength: 1 }).filter((added) => /[^\s\\]/.test(added));
  const place = fc.integer({ min: SECTION.indexOf('\n') + 1, max: SECTION.lastIndexOf('\n') });
  const property = fc.property(fc.oneof(text, fc.stringMatching(/^[!-[\]-~]{1,3}$/)), place, (added, at) => {
    expect(digest(SECTION.slice(0, at) + added + SECTION.slice(at))).not.toBe(digest(SECTION));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test('formatting leaves the gate open and the layout alone, and a later answer still arrives', async () => {
  const repo = repository({ 'plan.md': PLAN });
  const { flags } = model(repo, 'a', approve({ findings: [{ ...SHARED_FILE, severity: 'minor' }] }));
  await repo.gainsay('review', 'plan.md', ...flags);
  const formatted = repo.read('plan.md').replace(/<!--.*/s, (section) => section.replace(/^( *)- /gm, '$1* '));
  repo.write('plan.md', formatted);
  expect(await repo.json('review', 'plan.md', ...flags)).toMatchObject({ calls: 0, gate_open: true, warnings: [] });
  expect(repo.read('plan.md')).toBe(formatted);
  await repo.gainsay('respond', 'plan', 'F1', '--deferred', 'Later');
  expect(repo.read('plan.md')).toContain('**Deferred**: Later');
  expect((await repo.gainsay('gate', 'plan.md')).code).toBe(0);
});

test('a section in a ledger of format 1 is recognised, also after Prettier, but not with text added', async () => {
  const repo = repository();
  const bundle = fileURLToPath(new URL('../../ledger/released/1/repository.bundle', import.meta.url));
  repo.git('fetch', '-q', '--update-head-ok', bundle, 'refs/*:refs/*');
  repo.git('reset', '-q', '--hard');
  const written = repo.read('plan.md');
  const subjectAfter = async (text) => {
    repo.write('plan.md', text);
    return (await repo.json('gate', 'plan.md')).subject.digest;
  };
  const reviewed = (await repo.json('status', 'plan')).rounds[0].digest;
  const formatted = written
    .replace(/(gainsay:begin.*|### .*)\n/g, '$1\n\n')
    .replace('\n<!-- gainsay:end', '\n$&')
    .replace('**Concern**: ', '**Concern**:\n  ');
  expect(await subjectAfter(written)).toBe(reviewed);
  expect(await subjectAfter(formatted.replace('**Concern**', 'Skip it. $&'))).not.toBe(reviewed);
  expect(await subjectAfter(formatted)).toBe(reviewed);
  await repo.gainsay('respond', 'plan', 'F2', '--deferred', 'One user only.');
  expect(repo.read('plan.md')).toContain('One user only.');
  expect(await subjectAfter(repo.read('plan.md'))).toBe(reviewed);
});
