import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { rawFindingSchema } from '../../../src/core/review.ts';
import { lintDocument } from '../../../src/subjects/lint/document.ts';

const FILES = ['docs/plan.md', 'docs/notes/tides.md', 'app/src/harbour/berth.ts'];
const lint = (text, options) => lintDocument({ path: 'docs/plan.md', text, isPlan: false, files: FILES, ...options });
const severities = (text, options) => lint(text, options).map((finding) => finding.severity);

describe('placeholders', () => {
  it.each([
    'TODO: pick a tariff',
    '- **Rollback:** TBD',
    '| Retention | TBD |',
    'The berth limit is TBD.',
    '3. Charge the vessel. FIXME: which currency?',
    'Lorem ipsum dolor sit amet.',
    'Owner: [Insert name]',
    'Fees apply [NEEDS CLARIFICATION: to whom?]',
    '<!-- TODO: diagram -->',
  ])('asks for changes to %s', (line) => {
    expect(lint(`# Berths\n\n${line}\n`)).toMatchObject([{ severity: 'major', line: 3, quote: line }]);
  });

  it.each([
    'Build a TODO list for the crew.',
    'TODO items sort by date.',
    'Remove the TODO: it is stale.',
    'Markers (TODO, FIXME) are counted.',
    'Print `TBD` or "TBD" for an unknown berth.',
    '```\nTODO: example\n```',
    '## TODO\n\n- [ ] paint',
    '## Open questions\n\nTariff: TBD',
    'See [your berth](https://example.com).',
  ])('lets %j pass', (text) => expect(lint(text)).toEqual([]));

  it('keeps a title when its line moves', () => {
    expect(lint('Intro.\n\nFee: TBD')[0].title).toBe(lint('Fee: TBD')[0].title);
  });

  it('shows five and counts the rest', () => {
    const findings = lint('- Fee: TBD\n'.repeat(12));
    expect(findings).toHaveLength(5);
    expect(findings[4].why).toContain('7 more');
  });
});

describe('conflict markers', () => {
  const conflict = `${'<'.repeat(7)} HEAD\na\n=======\nb\n${'>'.repeat(7)} topic\n`;
  it('are one blocker per conflict', () => expect(severities(conflict)).toEqual(['blocker']));
  it('may be shown in a fence', () => expect(lint(`~~~\n${conflict}~~~\n`)).toEqual([]));
  it('are not heading underlines', () => expect(lint('Harbour\n=======\n')).toEqual([]));
});

describe('references to files', () => {
  it('asks for changes when a file to edit is not there', () => {
    expect(lint('Modify `app/src/quay.ts:12` to add a fee.')).toMatchObject([
      { severity: 'major', quote: 'app/src/quay.ts', title: 'app/src/quay.ts does not exist' },
    ]);
  });

  it('only remarks on a mention', () => expect(severities('Fees are in app/writer.ts.')).toEqual(['minor']));

  it.each([
    'Edit `app/src/harbour/berth.ts`, `harbour/berth.js` and [tides](./notes/tides.md#neap).',
    'Create `app/quay.ts`.\n\nThen edit `app/quay.ts`.',
    'New files:\n\n- `app/quay.ts`',
    'See https://example.com/a/b.md, `~/x/y.json`, `src/**/*.ts` and `dist/cli.js`.',
    'Edit `a/one.ts`, `a/two.ts` and `a/three.ts`.',
  ])('lets %j pass', (text) => expect(lint(text)).toEqual([]));

  it('is skipped when the tree is unknown', () => expect(lint('Edit `a/b.ts`.', { files: null })).toEqual([]));
});

describe('steps', () => {
  const steps = '1. Add the table.\n2. Fill it.\n3. Ship it.\n';
  const phases = '## Phase 1: Table\n\nAdd it. Verify with a query.\n\n## Phase 2: Screen\n\nDraw it.\n';
  it('need some check in a plan', () => expect(severities(steps, { isPlan: true })).toEqual(['major']));
  it('need none elsewhere', () => expect(lint(steps)).toEqual([]));
  it('are named when they alone lack one', () => {
    expect(lint(phases, { isPlan: true })).toMatchObject([{ severity: 'minor', quote: '## Phase 2: Screen' }]);
  });
  it('are covered by a section for the whole plan', () => {
    expect(lint(`${phases}\n## Testing\n\nRun the suite.\n`, { isPlan: true })).toEqual([]);
  });
});

it('quotes only what is on the line that it names', () => {
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '\r',
    '---\n',
    '# Step 1',
    '1. ',
    '> ',
    '```',
    '|',
    'TBD',
    'edit a/b.ts ',
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, piece, fc.string()), { maxLength: 40, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      for (const finding of lint(text, { isPlan: true })) {
        rawFindingSchema.parse(finding);
        expect(text.split('\n')[finding.line - 1]).toContain(finding.quote);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
