import { expect, test } from 'vitest';
import { readHeading } from '../../src/formats/pull/comment-heading.ts';
import { splitFoldedClaims } from '../../src/formats/pull/folded-claims.ts';
import { remarksIn } from '../../src/formats/pull/remarks.ts';

/* The comments are model-written, in the shapes that review bots post. */

const fold = (summary, ...inner) =>
  `<details>\n<summary>${summary}</summary><blockquote>\n\n${inner.join('\n\n---\n\n')}\n\n</blockquote></details>`;
const comment = (body, more) => ({ id: 'R', author: 'bot', url: 'u', body, isBot: true, state: 'COMMENTED', ...more });
const fromReview = (body, more) =>
  remarksIn({ threads: [], comments: [], reviews: [comment(body, more)] }, () => false);

test.each([
  ['_⚠️ Potential issue_ | _🔴 Critical_\n\n**The lock is lost**\n\nMore.', 'blocker'],
  ['_🎯 Correctness_ | _🟠 Major_ | _⚡ Quick win_ **The lock is lost**', 'major'],
  ['_🧹 Nitpick_ | _🔵 Trivial_\n\n**The lock is lost**', 'minor'],
  ['**<sub><sub>![P2 Badge](https://example.com/p2.svg)</sub></sub>  The lock is lost**\n\nMore.', 'major'],
  ['![high](https://example.com/high.svg)\n\nThe lock is lost', 'major'],
  ['<img alt="P1" src="https://example.com/p1.svg"> **The lock is lost**', 'blocker'],
  ['### The lock is lost\n\n**Low Severity**\n\nMore.', 'minor'],
  ['_⚠️ Potential issue_\n\n**The lock is lost**\n\nThis is a critical section.', null],
])('%j is titled by its words, with the severity %s', (body, severity) => {
  expect(readHeading(body)).toEqual({ title: 'The lock is lost', severity });
});

test.each([
  ['nit: rename it', 'minor'],
  ['Nit, rename it', 'minor'],
  ['[P1] It crashes', 'blocker'],
  ['**issue (non-blocking):** it is slow', 'minor'],
  ['Critical section is too long', null],
  ['High-level: this is fine', null],
])("a person's %j has the severity %s", (body, severity) => {
  expect(readHeading(body).severity).toBe(severity);
});

test('a body of 37 folded claims gives 37 remarks, each whole and with its place and severity', () => {
  const padding = 'It goes wrong. '.repeat(100);
  const claim = (number) =>
    `\`${number}-99\`: **Fault ${number}**\n\n${padding}\n\n${fold('Proposed fix', `The end of ${number}.`)}`;
  const file = (path, from, count) =>
    fold(`${path} (${count})`, ...Array.from({ length: count }, (_, at) => claim(from + at)));
  const body = [
    '**Actionable comments posted: 0**',
    fold('🟠 Major comments (25)', file('app/[id]/page.tsx-1-99', 1, 20), file('Makefile', 21, 5)),
    fold('🧹 Nitpick comments (12)', file('src/a.js', 26, 12)).replace(/^/gm, '> '),
    fold('Review info', fold('Files selected (1)', '* `src/a.js`')),
  ].join('\r\n\r\n');
  const remarks = fromReview(body);
  expect(remarks.map(({ title }) => title)).toEqual(Array.from({ length: 37 }, (_, at) => `Fault ${at + 1}`));
  expect(new Set(remarks.map(({ id }) => id)).size).toBe(37);
  expect([0, 20, 36].map((at) => remarks[at])).toMatchObject([
    { path: 'app/[id]/page.tsx', line: 1, severity: 'major', unrated: false },
    { path: 'Makefile', line: 21, severity: 'major' },
    { path: 'src/a.js', line: 37, severity: 'minor' },
  ]);
  for (const [at, { said }] of remarks.entries())
    expect(said.match(/The end of \d+/g)).toEqual([`The end of ${at + 1}`]);
  expect(remarks[0].unclaimed.join('\n')).toMatch(/Actionable comments posted[\s\S]*Files selected/);
});

test('tags and line numbers inside code start nothing', () => {
  const code = '```html\n</details>\n`7`: **Not a claim**\n```\n\nUse `<details>` here.';
  const { claims } = splitFoldedClaims(
    fold('Comments (2)', fold('a.js (2)', `\`1\`: **One**\n\n${code}`, '`2`: **Two**')),
  );
  expect(claims.map(({ text }) => text)).toEqual([`**One**\n\n${code}`, '**Two**']);
});

test('claims under a place in bold, and entries of a list in any other shape, are found too', () => {
  const placed = fold('Comments with low confidence (2)', '**a.js:3**\n* It leaks.', '**b.js:9**\n* It hangs.');
  const listed = fold('Issues (2)', fold('The cache is stale', 'Why.'), fold('c.js (1)', 'It throws.'));
  expect(splitFoldedClaims(`${placed}\n${listed}`).claims).toMatchObject([
    { path: 'a.js', line: 3, title: 'It leaks.' },
    { path: 'b.js', line: 9, title: 'It hangs.' },
    { path: null, title: 'The cache is stale' },
    { path: 'c.js', title: 'It throws.' },
  ]);
});

test('what a person writes around folded claims is a remark of its own', () => {
  const body = `The design is wrong.\n\n${fold('Nits (1)', fold('a.js (1)', '`1`: **Rename it**'))}`;
  expect(fromReview(body, { isBot: false, state: 'CHANGES_REQUESTED' })).toMatchObject([
    { title: 'The design is wrong.', severity: 'major', unrated: true },
    { title: 'Rename it' },
  ]);
});

test('a long comment is never cut, and endless nesting is read as text', () => {
  const long = `Start. ${'Words. '.repeat(4000)}The middle. ${'Words. '.repeat(4000)}`;
  expect(fromReview(long)[0].said).toContain(long.trim());
  expect(fromReview(`${'<details>'.repeat(7000)}It leaks.`)).toMatchObject([
    { said: expect.stringContaining('It leaks.') },
  ]);
});
