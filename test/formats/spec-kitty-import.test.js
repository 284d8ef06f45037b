import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { renderCycle } from '../../src/formats/spec-kitty/cycle-file.ts';
import { readCycles } from '../../src/formats/spec-kitty/import.ts';

const cycle = (fields, body) => `---\n${fields}\n---\n\n${body}\n`;
const REJECTED = cycle('verdict: rejected\nreviewer_agent: codex', 'The tide is ignored.');
const APPROVED = cycle('verdict: approved\nreviewer_agent: codex', 'All is well.');
const OVERRIDE = 'review_artifact_override_actor: owner\nreview_artifact_override_reason: Known risk';

const read = (texts, events = null) =>
  readCycles({
    folder: 'WP03-tariffs',
    files: Object.entries(texts)
      .map(([number, text]) => ({ name: `review-cycle-${number}.md`, text }))
      .reverse(),
    events: events?.map((event) => (typeof event === 'string' ? event : JSON.stringify(event))).join('\r\n') ?? null,
  });
const story = (...input) => read(...input).verdicts.map((entry) => (entry.override ? 'override' : entry.verdict));
const ids = (...input) => read(...input).verdicts.map(({ foreignId }) => foreignId);

const at = (minute) => `2026-03-04T10:0${minute}:00.123456+00:00`;
const move = (minute, verdict, reference = 'note', rest = {}) => ({
  event_id: `E${minute}`,
  wp_id: 'WP03',
  at: at(minute),
  from_lane: 'in_review',
  to_lane: verdict === 'approved' ? 'approved' : 'planned',
  ...(verdict && { review_result: { reviewer: 'gemini', verdict, reference } }),
  ...rest,
});
const annotate = (minute, review) => ({
  kind: 'annotation',
  event_id: `A${minute}`,
  wp_id: 'WP03',
  at: at(minute),
  delta: { review },
});
const OVERRIDDEN = { at: at(2), actor: 'owner', wp_id: 'WP03', reason: 'Known risk' };
const POINTER = 'review-cycle://fees/WP03-tariffs/review-cycle-1.md';

describe('cycle files', () => {
  it.each([
    ['The tide is ignored.', 'rejected'],
    ['# Review 2 — Approved\n\nGood.', 'approved'],
    ['# Review 2 (cycle 1 rejection resolved)\n\n**Verdict: APPROVED**', 'approved'],
    ['# Review\n\n- Lint: approved\n- The tide is ignored.', 'rejected'],
    ['Verdict: approved, once the tide is handled', 'rejected'],
    [cycle('cycle_number: 1', 'Approved by user: the rejection is answered'), 'approved'],
    [cycle('cycle_number: 1', '# Review — REJECT\n\nApproved: nothing'), 'rejected'],
    ['Approved: no\n\nThe tide is ignored.', 'rejected'],
    [cycle('Verdict: Approved', 'Good.'), 'approved'],
    [cycle('verdict: REJECT', 'No.'), 'rejected'],
    [cycle('verdict: changes_requested_for_arbiter', 'No.'), 'rejected'],
    [cycle('verdict: approved_after_orchestrator_fix', 'Mended.'), 'approved'],
    [cycle('verdict: rejected', APPROVED), 'rejected'],
  ])('read %j as %s', (text, verdict) => expect(story({ 1: text })).toEqual([verdict]));

  it('are ordered by number, holes and all', () => {
    expect(story({ 2: REJECTED, 10: APPROVED })).toEqual(['rejected', 'approved']);
  });

  it.each(['The tide is ignored.', REJECTED])('count one review once under two numbers', (original) => {
    const copy = cycle("verdict: rejected\nreviewer_agent: unknown\nreviewed_at: '2026-03-04'", original);
    expect(read({ 1: original, 2: copy }).verdicts).toMatchObject([
      { message: 'The tide is ignored.', at: '2026-03-04T00:00:00.000Z', foreignId: ids({ 1: original })[0] },
    ]);
  });

  it('count an honest repeat twice', () => expect(new Set(ids({ 1: REJECTED, 2: REJECTED })).size).toBe(2));

  it('keep a rejection that was overridden later, under the same id', () => {
    const { verdicts } = read({ 1: REJECTED.replace('codex', `codex\n${OVERRIDE}`) });
    expect(verdicts).toMatchObject([
      { verdict: 'rejected', override: false, by: 'codex', foreignId: ids({ 1: REJECTED })[0] },
      { verdict: 'approved', override: true, by: 'owner', message: 'Known risk' },
    ]);
  });

  it('ignore an override with no reason', () => {
    expect(story({ 1: cycle('verdict: rejected\nreview_artifact_override_actor: owner', 'No.') })).toEqual([
      'rejected',
    ]);
  });

  it('read the same with a BOM and CRLF', () => {
    expect(read({ 1: `\uFEFF${REJECTED.replaceAll('\n', '\r\n')}` })).toEqual(read({ 1: REJECTED }));
  });

  it('read the same with colour codes', () => {
    expect(read({ 1: REJECTED.replace('tide', '\x1b[31mtide\x1b[0m') })).toEqual(read({ 1: REJECTED }));
  });

  const piece = fc.constantFrom(
    ...['---\n', '---\n', '\n', '\r\n', '\uFEFF', '\0', '  ', '- ', ': ', '[', '&a ', '*a', '```', '<<<<<<< HEAD\n'],
    ...['verdict: ', 'verdict: rejected\n', 'approved', 'Approved by ', 'reviewed_at: ', '2026-13-04', `${OVERRIDE}\n`],
    ...['arbiter_override: ', 'reviewer: ', 'null', REJECTED, APPROVED],
  );
  const anyText = fc.array(fc.oneof(piece, piece, piece, fc.string())).map((pieces) => pieces.join(''));

  it('are each read or named, whatever they hold, and approve only in so many words', () => {
    const seen = new Set();
    fc.assert(
      fc.property(anyText, (text) => {
        const { verdicts, problems } = read({ 1: text });
        const given = verdicts.filter(({ override }) => !override);
        expect(given.length + problems.length).toBe(1);
        if (given[0]?.verdict === 'approved') expect(text).toMatch(/approve|arbiter_override/i);
        seen.add(given[0]?.verdict ?? 'problem');
      }),
      { seed: 17, numRuns: 2000 },
    );
    expect([...seen].sort()).toEqual(['approved', 'problem', 'rejected']);
  });

  it('give back the verdict that Gainsay wrote, whatever the feedback claims', () => {
    const fixed = { number: 1, reviewer: 'codex', at: at(1), folder: '/WP03-tariffs', caseLabel: 'fees' };
    fc.assert(
      fc.property(fc.constantFrom('approved', 'rejected'), anyText, (verdict, body) => {
        fc.pre(!/\0|<{7}/.test(body));
        expect(story({ 1: renderCycle({ ...fixed, verdict, body }) })).toEqual([verdict]);
      }),
      { seed: 19, numRuns: 500 },
    );
  });

  it.each([
    ['', 'empty'],
    ['-\0-\0-\0', 'UTF-8'],
    [`${'<'.repeat(7)} HEAD\n${APPROVED}`, 'conflict'],
    [cycle('verdict: [approved', 'Yes.'), 'YAML'],
    ['---\nverdict: approved\n', 'closing'],
    [cycle('verdict: pending', 'Approved.'), 'pending'],
  ])('report the damaged %j and go on', (text, cause) => {
    expect(read({ 1: text, 2: REJECTED })).toMatchObject({
      verdicts: [{ file: 'review-cycle-2.md' }],
      problems: [expect.stringMatching(`^review-cycle-1.md .*${cause}`)],
    });
  });
});

describe('the event log', () => {
  const rejection = move(1, 'changes_requested', POINTER);

  it('takes words and ids from the files', () => {
    const files = { 1: REJECTED, 2: APPROVED };
    const events = [rejection, move(2, 'approved')];
    expect(ids(files, events)).toEqual(ids(files));
    expect(read(files, events).verdicts[0]).toMatchObject({ by: 'gemini', message: 'The tide is ignored.' });
  });

  it('finds the file of an approval among others that it does not have', () => {
    const approval = (note) => cycle('cycle_number: 1', `Approved by user: ${note}`);
    const files = { 1: REJECTED, 2: approval('forced'), 3: approval('passed') };
    expect(read(files, [rejection, move(2, 'approved', 'passed')])).toMatchObject({
      verdicts: ids(files).map((foreignId) => ({ foreignId })),
      problems: [],
    });
  });

  it('approves without a file', () => {
    expect(story({ 1: REJECTED }, [rejection, move(2, 'approved', POINTER)])).toEqual(['rejected', 'approved']);
  });

  it('outranks an approval that is only in a file', () => {
    expect(story({ 1: APPROVED }, [rejection])).toEqual(['rejected']);
    expect(read({ 1: REJECTED, 2: APPROVED }, [rejection])).toMatchObject({
      verdicts: [{ verdict: 'rejected' }],
      problems: [expect.stringContaining('review-cycle-2.md')],
    });
  });

  it('leaves it to the files when it has no verdict for this work package', () => {
    const events = [move(1, null), move(2, 'approved', 'note', { wp_id: 'WP30' }), { event_type: 'Created' }];
    expect(read({ 1: REJECTED }, events)).toEqual(read({ 1: REJECTED }));
  });

  it('adds an override, until it is cleared', () => {
    const events = [rejection, annotate(2, OVERRIDDEN), annotate(3, { ...OVERRIDDEN, reason: '' })];
    const cleared = annotate(3, { at: '', actor: '', wp_id: '', reason: '' });
    expect(story({}, events.slice(0, 2))).toEqual(['rejected', 'override']);
    expect(story({}, events)).toEqual(['rejected']);
    expect(story({}, events.with(2, cleared))).toEqual(['rejected']);
  });

  it('counts an override once when a file has it too', () => {
    const text = cycle(`verdict: rejected\n${OVERRIDE}\nreview_artifact_override_at: "2026-03-04T10:02:00Z"`, 'No.');
    expect(ids({ 1: text }, [rejection, annotate(2, OVERRIDDEN)])).toEqual(ids({ 1: text }));
  });

  it('keeps a verdict through other moves, but not past a review that gave none', () => {
    expect(story({}, [move(1, 'approved'), move(2, null, '', { from_lane: 'approved' })])).toEqual(['approved']);
    expect(read({}, [move(1, 'approved'), move(2, null)])).toEqual({
      verdicts: [],
      problems: [expect.stringContaining('No verdict stands')],
    });
  });

  it('lets a rollback win a tie', () => {
    const rollback = move(1, 'changes_requested', 'no', { to_lane: 'in_progress' });
    expect(story({}, [rollback, move(1, 'approved', 'yes', { event_id: 'Z' })])).toEqual(['rejected']);
  });

  it('reports a damaged line and goes on', () => {
    expect(read({}, [rejection, '{"event_id":'])).toMatchObject({
      verdicts: [{ verdict: 'rejected' }],
      problems: [expect.stringContaining('line 2')],
    });
  });

  it('has the last word in any order, repeated, and whatever the files hold', () => {
    const file = fc.oneof(fc.constantFrom(REJECTED, APPROVED, cycle(OVERRIDE, 'No.'), 'No.'), fc.string());
    const result = fc.tuple(fc.constantFrom('approved', 'changes_requested'), fc.constantFrom(POINTER, 'No.', 'note'));
    fc.assert(
      fc.property(fc.array(file), fc.array(result, { minLength: 1, maxLength: 8 }), (texts, results) => {
        const files = Object.fromEntries(texts.map((text, index) => [index + 1, text]));
        const events = results.map((result, index) => move(index, ...result));
        expect(story(files, events).at(-1)).toBe(results.at(-1)[0] === 'approved' ? 'approved' : 'rejected');
        expect(read(files, [...events.toReversed(), ...events])).toEqual(read(files, events));
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});
