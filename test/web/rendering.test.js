import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mergeEdits, trackLines } from '../../src/views/overview/line-tracking.ts';
import { listingBetween, listingOfPatch, listingOfText, withinLimit } from '../../src/views/overview/listing.ts';
import { renderDocument } from '../../src/web/document.ts';
import { highlightedLines } from '../../src/web/highlight.ts';
import { renderPlainText } from '../../src/web/markdown.ts';
import { markEditedWords } from '../../src/web/marks.ts';

const note = (line, more) => ({
  line,
  quote: null,
  tone: 'major',
  card: `[note ${line}]`,
  label: `[mark ${line}]`,
  ...more,
});
const noted = (text, line) => renderDocument(text, [note(line)]).replace(/<[^>]*>|\n|&NoBreak;/g, '');
const marked = (text, line, quote) =>
  [...renderDocument(text, [note(line, { quote })]).matchAll(/<mark[^>]*>([^<]*)/g)].map(([, words]) => words).join('');

describe('a document', () => {
  test.each([
    ['a list item', '- one\n- two\n- three\n', 2, 'one[note 2]two[mark 2]three'],
    ['the end of a paragraph', 'one\n\ntwo\nmore\n\nthree\n', 4, 'one[note 4]twomore[mark 4]three'],
    ['a blank line', 'one\n\ntwo\n', 2, '[note 2]one[mark 2]two'],
    ['a table row', 'x\n\n| a |\n| - |\n| b |\n| c |\n', 5, 'xa[note 5]b[mark 5]c'],
    ['a line of code', 'x\n\n```\ny\nz\n```\n', 5, 'xy[note 5]z[mark 5]'],
    ['a line of indented code', '    y\n    z\n', 2, 'y[note 2]z[mark 2]'],
    ['a line deep in a paragraph', 'a\nb\nc\nd\ne\n', 4, 'abc[note 4]d[mark 4]e'],
    ['a line after front matter', '---\nk: v\n---\none\n', 4, 'k: v[note 4]one[mark 4]'],
    ['a text with no block', '[a]: https://example.test\n', 1, '[note 1]'],
  ])('has a note beside %s', (_, text, line, expected) => expect(noted(text, line)).toBe(expected));

  test.each([
    ['part of a line', 'Drop the table, then go.', 1, 'the table', 'the table'],
    [
      'across markup',
      'Run `npm test` and **[look](https://a.test)** twice.',
      1,
      '`npm test` and **[look](https://a.test)**',
      'npm test and look',
    ],
    ['across a wrapped line', 'one two\nthree four', 1, 'two three', 'two\nthree'],
    ['with its bullet and box', '- [ ] T1 Add `<b>` & go', 1, '- [ ] T1 Add `<b>` & go', 'T1 Add &lt;b&gt; &amp; go'],
    ['across cells', '| a | b |\n| - | - |\n| Canary | ten |', 3, '| Canary | ten |', 'Canaryten'],
    ['in highlighted code', '```js\nconst a = f("x");\n```', 2, 'a = f("x")', 'a = f(&quot;x&quot;)'],
    ['around an ellipsis', 'first middle last', 1, 'first … last', 'firstlast'],
    ['nowhere, if they are not there', 'one', 1, 'two', ''],
  ])('has quoted words marked: %s', (_, text, line, quote, words) => expect(marked(text, line, quote)).toBe(words));

  test('has a repeated quote marked on the cited line', () => {
    expect(renderDocument('- go\n- go on\n', [note(2, { quote: 'go' })])).toMatch(/<li>\s*go<\/li>.*go<\/mark> on/s);
  });

  test('shows tasks as boxes, and other brackets as text', () => {
    const html = renderDocument('- [ ] a\n- [x] b\n- \\[x] c\n- [P] d\n\n[x] e\n', []);
    expect(html.match(/<input[^>]*>/g).map((box) => box.includes('checked'))).toEqual([false, true]);
    expect(html).toMatch(/\[x] c.*\[P] d.*\[x] e/s);
  });

  test('loses no note, and its tags stay balanced', () => {
    const line = fc.constantFrom(
      '',
      'a',
      '- b',
      '  - c',
      '> d',
      '# e',
      '```',
      '| f |',
      '| - |',
      '    g',
      '---',
      '1. h',
    );
    const property = fc.property(fc.array(line, { minLength: 1, maxLength: 14 }), (lines) => {
      const notes = lines.map((quote, at) => note(at + 1, { quote, card: '§' }));
      const html = renderDocument(lines.join('\n'), notes);
      expect(html.split('§')).toHaveLength(lines.length + 1);
      for (const tag of ['div', 'mark', 'span', 'tr'])
        expect(html.split(`<${tag}`).length).toBe(html.split(`</${tag}`).length);
    });
    fc.assert(property, { seed: 8, numRuns: 500 });
  });

  test('keeps HTML as text, loads no image, and links only to the web', () => {
    const text =
      '<script>x</script> ![pic](https://example.test/a.png) [a](javascript:x) [b](../b) [c](https://example.test)';
    const html = renderDocument(`${text}\n\n| a |\n| -: |\n`, []);
    expect(html).not.toMatch(/<script|<img|style=/);
    expect(html.match(/href="[^"]*"/g)).toEqual(['href="https://example.test"']);
  });
});

test("a reviewer's words keep their underscores and stars", () => {
  expect(renderPlainText('__init__ and a*b*c in `<T>`')).toBe('<p>__init__ and a*b*c in <code>&lt;T&gt;</code></p>\n');
});

test('each highlighted line stands by itself, and is escaped in any language', () => {
  expect(highlightedLines(['/* a', 'b */'], 'js')).toEqual([
    '<span class="hljs-comment">/* a</span>',
    '<span class="hljs-comment">b */</span>',
  ]);
  for (const language of ['js', 'none', 'constructor', '__proto__']) {
    expect(highlightedLines(['a <b', '<b'.repeat(400)], language).join('')).not.toContain('<b');
  }
});

test('the edited words of a line are marked, unless it is all new', () => {
  const edit = (...texts) => {
    const lines = texts.map((html) => ({ html }));
    markEditedWords(...lines);
    return lines.map(({ html }) => html.replace(/<\/?mark[^>]*>/g, '|'));
  };
  expect(edit('a &lt; 😀 ten days', 'a &lt; 😀 <b>two</b> days')).toEqual([
    'a &lt; 😀 |ten| days',
    'a &lt; 😀 <b>|two|</b> days',
  ]);
  expect(edit('first thing', 'other words')).toEqual(['first thing', 'other words']);
});

describe('lines', () => {
  const texts = ({ hunks }) =>
    hunks.map((hunk) => hunk.map(({ kind, old, new: now, text }) => `${kind} ${old} ${now} ${text}`));

  test('of a patch are numbered, whatever they start with', () => {
    const patch =
      'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -4,2 +4,2 @@\n x\r\n--- sql\n+++ more\n\\ No newline at end of file\n';
    expect(texts(listingOfPatch('a', patch))).toEqual([
      ['same 4 4 x', 'removed 5 null -- sql', 'added null 5 ++ more'],
    ]);
  });

  test('are followed through insertions, rewrites and removals', () => {
    const { follow } = trackLines('a\nb\nc\nd\ne\n', 'new\na\nB\nc\ne\n');
    expect([1, 2, 3, 4, 5].map((line) => follow(line)?.line)).toEqual([2, 3, 4, undefined, 5]);
  });

  test('that are deleted are not taken for a rewritten neighbour, or for what replaced them', () => {
    const { follow } = trackLines(
      'Drop the users table.\nDrop the orders table.\nx\nEmail everyone.\n',
      'Drop the old users table.\nx\nRun tests.\n',
    );
    expect([1, 2, 4].map(follow)).toEqual([{ line: 1, isSame: false }, null, null]);
  });

  test('tell words that were cut out from words that were replaced', () => {
    const before = 'Export the orders as CSV. Then drop the table. Tell the customer.';
    const isCut = (after) => trackLines(before, after).isCutFrom(1, 'Then drop the table.');
    expect(isCut('Export the orders as CSV. Tell the customer.')).toBe(true);
    expect(isCut('Export the orders as CSV. Keep a backup. Tell the customer.')).toBe(false);
  });

  test("take in upstream's edits, even right beside the author's", () => {
    expect(mergeEdits('a\nb\nc\n', 'A\nb\nc\nmine\n', 'a\nB\nc\ntheirs\n')).toEqual([
      'A\nB\nc\ntheirs\nmine\n',
      'A\nB\nc\nmine\ntheirs\n',
    ]);
  });

  test('past the limit are shown only around findings', () => {
    const listing = listingOfText('a', 'x\n'.repeat(100));
    const [cut] = withinLimit([listing], 2, () => [{ side: 'new', line: 50 }]);
    expect(cut.hunks.map((hunk) => hunk.map((line) => line.new))).toEqual([
      [1, 2],
      [47, 48, 49, 50, 51, 52, 53],
    ]);
    expect(cut.notes).toEqual(['cut short: a page shows 2 lines']);
  });

  test('of texts that are too far apart are all removed and all added', () => {
    expect(listingBetween('a', 'x\n'.repeat(1500), 'y\n'.repeat(1200))).toMatchObject({ removed: 1500, added: 1200 });
  });
});
