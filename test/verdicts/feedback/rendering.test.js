import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markedIn, withoutSections } from '../../../src/formats/feedback/markers.js';
import { withSections } from '../../../src/formats/feedback/place.js';

const piece = fc.constantFrom(
  ...[
    '\n',
    '\n',
    '\r\n',
    '\r',
    '\n\n',
    '\uFEFF',
    ' ',
    '# Plan',
    '\n## Steps\n',
    '\n## Consultation Feedback\n',
    '\n```\n',
  ],
  ...['\n<!-- gainsay:end -->\n', '\n<!-- gainsay:begin ffffffffffff -->\n', '$&'],
);
const userText = fc
  .array(fc.oneof(piece, piece, fc.string({ unit: 'binary', maxLength: 4 })), { minLength: 1, maxLength: 14 })
  .map((pieces) => pieces.join(''))
  .filter((text) => text !== '');
const shape = fc.constantFrom('inline', 'review-file');
const isOurs = () => true;

test('rendering never alters the user’s text, keeps rounds in order, and changes nothing the second time', () => {
  fc.assert(
    fc.property(userText, shape, fc.shuffledSubarray([0, 1, 2]), (original, shape, firstWritten) => {
      const sections = (words) =>
        [0, 1, 2].map((n) => ({ id: String(n).repeat(12), shape, body: `### ${n}\n${words}` }));
      const early = withSections(
        original,
        sections('open').filter((_, n) => firstWritten.includes(n)),
        isOurs,
      );
      const text = withSections(early, sections('answered $&'), isOurs);
      const ours = markedIn(text).filter(({ id }) => id !== 'ffffffffffff');

      expect(ours.map(({ id }) => id[0])).toEqual(['0', '1', '2']);
      expect(withoutSections(text, ours)).toBe(original);
      expect(withSections(text, sections('answered $&'), isOurs)).toBe(text);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test('gathered feedback does not go inside a code block', () => {
  const original = '## Consultation Feedback\n\n```sh\n# run it\nnpm test\n```\n\n## Lessons\n';
  const text = withSections(original, [{ id: '0'.repeat(12), shape: 'review-file', body: '### Plan' }], isOurs);
  expect(text).toMatch(/npm test\n```\n\n<!-- gainsay:begin[^`]*end -->\n\n## Lessons\n$/);
});
