import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  lineFollower,
  listingBetween,
  listingOfPatch,
  listingOfText,
  withinLimit,
} from '../../src/views/overview/listing.ts';
import { highlightedLines } from '../../src/web/highlight.ts';
import { renderDocument, renderPlainText } from '../../src/web/markdown.ts';

const noted = (text, ...lines) =>
  renderDocument(
    text,
    lines.map((line) => ({ line, item: line })),
    (items) => ({ notes: `[note ${items}]`, marks: `[mark ${items}]`, tone: 'major' }),
  ).replace(/<[^>]*>|\n/g, '');

describe('a document', () => {
  test.each([
    ['a list item', '- one\n- two\n- three\n', 2, 'one[note 2]two[mark 2]three'],
    ['the end of a paragraph', 'one\n\ntwo\nmore\n\nthree\n', 4, 'one[note 4]twomore[mark 4]three'],
    ['a blank line', 'one\n\ntwo\n', 2, '[note 2]one[mark 2]two'],
    ['a table row', 'x\n\n| a |\n| - |\n| b |\n| c |\n', 5, 'x[note 5]ab[mark 5]c'],
    ['code', 'x\n\n```\ny\n```\n', 4, 'x[note 4]y'],
    ['a line after front matter', '---\nk: v\n---\none\n', 4, 'k: v[note 4]one[mark 4]'],
    ['a text with no block', '[a]: https://example.test\n', 1, '[note 1]'],
  ])('has a note beside %s', (_, text, line, expected) => expect(noted(text, line)).toBe(expected));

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
      const cited = lines.map((_, at) => ({ line: at + 1, item: at }));
      const html = renderDocument(lines.join('\n'), cited, (items) => ({
        notes: '§'.repeat(items.length),
        marks: '',
        tone: '',
      }));
      expect(html.split('§')).toHaveLength(lines.length + 1);
      expect(html.split('<div').length).toBe(html.split('</div').length);
    });
    fc.assert(property, { seed: 8, numRuns: 500 });
  });

  test('keeps HTML as text, loads no image, and links only to the web', () => {
    const text =
      '<script>x</script> ![pic](https://example.test/a.png) [a](javascript:x) [b](../b) [c](https://example.test)';
    const html = renderDocument(`${text}\n\n| a |\n| -: |\n`, [], null);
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
    const follow = lineFollower('a\nb\nc\nd\ne\n', 'new\na\nB\nc\ne\n');
    expect([1, 2, 3, 4, 5].map(follow)).toEqual([2, 3, 4, 4, 5]);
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
