import { describe, expect, test } from 'vitest';
import { stateAfter } from '../../../src/core/answer.ts';
import { reviewFault } from '../../../src/workflows/receive/effects/sources/received.ts';
import { alone, CODE, chain, challenge, confirmed, dismissed, judged, open, plan } from './answers.js';
import { AGENT, itemsOf, simulate } from './simulation.js';

const traced = (draft = {}, more = {}, options = {}) =>
  simulate(itemsOf(draft), { fix: false, ...options }).submit('trace', { chains: [chain(['F1'], more)] });
const basis = (kind, citation = null) => ({ basis: { kind, evidence: 'as it was always done', citation } });

describe('execution chains', () => {
  test.each([
    ['an item on no chain', [], 'F1 is on no chain'],
    ['an unknown item', [chain(['F1', 'F9'])], 'F9 is not one of'],
    ['a stage that is a placeholder', [chain(['F1'], { guards: 'N/A.' })], '`guards` is a placeholder'],
    ['a stage with no reason', [chain(['F1'], { effect: 'Checked: none - <reason>' })], '`effect` is a placeholder'],
    ['a complete chain with no code', [chain(['F1'], { citations: [] })], 'cites no code'],
    ['code that is not there', [chain(['F1'], { citations: [{ ...CODE, quote: 'invented()' }] })], 'does not contain'],
    ['an invented authority', [chain(['F1'], basis('requirement', { path: 'SPEC.md', quote: 'x' }))], 'SPEC.md'],
  ])('refuses %s', (_, chains, message) => {
    expect(simulate(itemsOf({})).violations({ chains })).toEqual([expect.stringContaining(message)]);
  });

  test('a work tree that changes before the dispositions are final stops the run', () => {
    expect(() => traced().submit('judge', judged(confirmed('F1')), { edits: { 'src/name.js': '' } })).toThrow(
      'tree-changed',
    );
  });

  test('no task may write before the dispositions are final', () => {
    const run = simulate(itemsOf({}, {}));
    const steps = [run.step, run.submit('trace', { chains: [chain(['F1']), chain(['F2'])] }).step];
    steps.push(run.submit('orchestrate', alone).step);
    expect(steps.map(({ access }) => access)).toEqual(['read', 'none', 'read']);
  });

  test('a large review is traced in batches, all at once', () => {
    expect(simulate(itemsOf(...Array(30).fill({}))).pending.map(({ name }) => name)).toEqual([
      'trace',
      'trace',
      'trace',
    ]);
  });
});

describe('rulings', () => {
  test.each([
    [
      'a dismissal that is then fixed',
      {},
      dismissed('F1', 'Stale', { action: 'Fix required', fix: plan() }),
      'takes the action',
    ],
    [
      'a real defect that needs no change',
      {},
      confirmed('F1', { action: 'No change needed', fix: null }),
      'cannot take',
    ],
    ['a fix for an open item', {}, open('F1', { action: 'Fix required', fix: plan() }), 'never fixed'],
    ['a fix from a blocked chain', { gap: 'The server is private' }, confirmed('F1'), 'EC1 is blocked'],
    ['a dismissal on code history', basis('code-history'), dismissed('F1'), 'rests on code-history'],
    ['intent that nothing states', basis('requirement'), dismissed('F1', 'Intentional'), 'Intentional needs'],
    [
      'intent shown by the accused code',
      basis('requirement', CODE),
      dismissed('F1', 'Intentional'),
      'Intentional needs',
    ],
    ['a dispute with no challenge', {}, confirmed('F1', { verdict: 'Narrowed' }), 'needs a `challenge`'],
    [
      'a challenge that cites nothing',
      {},
      dismissed('F1', 'Disproved', { challenge: challenge({ citations: [] }) }),
      'must cite',
    ],
    [
      'a challenge whose evidence is not there',
      {},
      dismissed('F1', 'Disproved', { challenge: challenge({ citations: [{ ...CODE, quote: 'invented()' }] }) }),
      'does not contain',
    ],
    [
      'a challenge that nothing could settle',
      {},
      dismissed('F1', 'Disproved', { challenge: challenge({ settlement: 'N/A' }) }),
      '`settlement` is a placeholder',
    ],
    ['a dismissal from a blocked chain', { gap: 'The server is private' }, dismissed('F1'), 'EC1 is blocked'],
    [
      'a test for an unverifiable item',
      {},
      open('F1', { verdict: 'Unverifiable', action: 'Test required', fix: plan() }),
      'never fixed',
    ],
    ['a fix that owns no file', {}, confirmed('F1', { fix: plan({ files: [] }) }), 'names its `files`'],
    ['a fix outside the repository', {}, confirmed('F1', { fix: plan({ files: ['../x'] }) }), 'is not the path'],
    ['an open item with no next step', {}, open('F1', { next: null }), 'needs `next`'],
    ['a duplicate of itself', {}, dismissed('F1', 'Duplicate', { duplicate_of: 'F1' }), 'another item'],
    ['evidence that says nothing', {}, confirmed('F1', { evidence: 'TBD' }), '`evidence` is a placeholder'],
  ])('refuses %s', (_, more, ruling, message) => {
    expect(traced({}, more).violations(judged(ruling))).toEqual([expect.stringContaining(message)]);
  });

  test('the traced code shows no intent for an item that names no file', () => {
    const run = traced({ path: null }, basis('requirement', CODE));
    expect(run.violations(judged(dismissed('F1', 'Intentional')))).toEqual([
      expect.stringContaining('Intentional needs'),
    ]);
  });

  test('every item has exactly one', () => {
    expect(traced().violations(judged())).toEqual(['F1 needs exactly one answer, and has 0.']);
    expect(traced().violations(judged(open('F1'), open('F1')))).toEqual(['F1 needs exactly one answer, and has 2.']);
  });

  test('a severe item cannot vanish as the duplicate of a lesser one', () => {
    const run = simulate(itemsOf({}, { severity: 'minor' })).submit('trace', { chains: [chain(['F1', 'F2'])] });
    const rulings = judged(dismissed('F1', 'Duplicate', { duplicate_of: 'F2' }), confirmed('F2'));
    expect(run.violations(rulings)).toEqual([expect.stringContaining('more severe')]);
  });

  test('two items cannot vanish as duplicates of each other', () => {
    const run = simulate(itemsOf({}, {})).submit('trace', { chains: [chain(['F1', 'F2'])] });
    const copy = (item, duplicate_of) => dismissed(item, 'Duplicate', { duplicate_of });
    expect(run.violations(judged(copy('F1', 'F2'), copy('F2', 'F1')))).toEqual(
      Array(2).fill(expect.stringContaining('not itself a Duplicate')),
    );
  });

  test('a model that carries a defect forward has not accepted its risk', () => {
    const ruling = confirmed('F1', { action: 'Carried forward', fix: null, next: 'Ask the owner' });
    const run = traced({}, {}, { fix: true }).submit('judge', judged(ruling));
    expect(run.ending).toMatchObject({ ok: false, data: { status: 'Partially resolved' } });
    expect(stateAfter({ workflow: 'receive', ...run.item('F1') })).toBe('open');
  });

  test('a fault of the review has no chain, and is never fixed', () => {
    const run = simulate([reviewFault('scope', 'Drift', 'It moved')]);
    expect(run.violations(judged(confirmed('I1')))).toEqual([expect.stringContaining('fault of the review')]);
    expect(run.submit('judge', judged(open('I1'))).problems()).toEqual([]);
  });

  test('--no-fix stops after the dispositions', () => {
    const run = traced().submit('judge', judged(confirmed('F1')));
    expect(run.item('F1').implementation).toBe('Not started');
    expect(run.ending).toMatchObject({ ok: false, data: { status: 'Partially resolved' } });
    expect(run.problems()).toEqual([]);
  });

  test('a discovery is a residual risk and never work', () => {
    const run = traced({}, {}, { fix: true });
    run.submit('judge', { rulings: [dismissed('F1')], discoveries: [{ title: 'A leak', evidence: 'in name.js' }] });
    expect(run.ending.data).toMatchObject({ status: 'Resolved', residual_risks: [{ id: 'V1-N1' }] });
  });

  test('a review with no items ends at once with a valid report', () => {
    const run = simulate([]);
    expect(run.ending.ok).toBe(true);
    expect(run.problems()).toEqual([]);
  });
});

describe('verifiers', () => {
  const opinion = (challenge_holds) => ({
    opinions: [{ item: 'F1', challenge_holds, evidence: 'An empty cart throws', citations: [CODE] }],
    discoveries: [],
  });
  const challenged = () => traced({ severity: 'blocker' }).submit('judge', judged(dismissed('F1')));

  test.each([
    ['blocker', false, 'contest'],
    ['major', true, 'contest'],
    ['major', false, undefined],
    ['minor', true, undefined],
  ])('a challenged %s (security-critical: %s) goes to %s', (severity, security_critical, name) => {
    const { step } = traced({ severity }, { security_critical }).submit('judge', judged(dismissed('F1')));
    expect(step && [step.name, step.role, step.access]).toEqual(name && [name, 'independent', 'read']);
  });

  test('delegation is reported only if it happened', () => {
    const report = (actor) => challenged().submit('contest', opinion(true), { actor }).saved['resolution.md'];
    expect(report(AGENT)).toContain('Independent adversarial verifier: `V2`');
    expect(report({ kind: 'host' })).toContain('Independent adversarial verifier: `Unavailable`');
    expect(report({ kind: 'host' })).toContain('| `yes` | `Fallback` |');
  });

  test('a second ruling cannot add a challenge that the adversary never saw', () => {
    const run = simulate(itemsOf({ severity: 'blocker' }, { severity: 'blocker' }))
      .submit('trace', { chains: [chain(['F1', 'F2'])] })
      .submit('judge', judged(dismissed('F1'), confirmed('F2')))
      .submit('contest', opinion(false));
    expect(run.violations(judged(confirmed('F1'), dismissed('F2')))).toEqual([
      expect.stringContaining('F2: it is too late'),
    ]);
  });

  test("a verifier's discovery is returned under its own number, and is never work", () => {
    const discoveries = [{ title: 'A leak', evidence: 'in name.js' }];
    const run = traced({ severity: 'blocker' }, {}, { fix: true })
      .submit('judge', judged(dismissed('F1')))
      .submit('contest', { ...opinion(true), discoveries }, { actor: AGENT });
    expect(run.ending.data).toMatchObject({ items: [{ id: 'F1' }], residual_risks: [{ id: 'V2-N1' }] });
  });

  test('an author who gives way to the adversary needs no person', () => {
    const run = challenged()
      .submit('contest', opinion(false))
      .submit('reconsider', judged(confirmed('F1')));
    expect(run.item('F1').verdict).toBe('Confirmed');
  });

  test.each([
    [1, 'Open'],
    [null, 'Open'],
    [2, 'Disproved'],
  ])("a dispute that remains is the person's: choice %s leaves it %s", (choice, verdict) => {
    const run = challenged()
      .submit('contest', opinion(false))
      .submit('reconsider', judged(dismissed('F1')));
    expect(run.choose(choice).item('F1').verdict).toBe(verdict);
    expect(run.problems()).toEqual([]);
  });

  test("an owner's decision that is not written down is put to the person", () => {
    const run = traced({}, basis('owner-decision')).submit('judge', judged(dismissed('F1', 'Intentional')));
    expect(run.choose(2).item('F1')).toMatchObject({
      verdict: 'Intentional',
      evidence: expect.stringContaining('A person'),
    });
  });

  test('so is a finding that its reviewer left to a person', () => {
    const run = traced({ needs_person: true }, {}, { fix: true }).submit('judge', judged(confirmed('F1')));
    expect(run.choose(1).item('F1').verdict).toBe('Open');
  });

  test('specialists run in parallel on their own items, and the author hears them', () => {
    const run = simulate(itemsOf({}, {})).submit('trace', { chains: [chain(['F1']), chain(['F2'])] });
    const split = (...lists) => ({ ...alone, specialists: lists.map((items) => ({ angle: 'money', items })) });
    expect(run.violations(split(['F1', 'F2'], ['F1', 'F2']))).toEqual([expect.stringContaining('Divide')]);
    expect(JSON.stringify(run.step.material)).toContain('description: the cart');
    run.submit('orchestrate', split(['F1'], ['F2']));
    expect(run.pending.map(({ role, access }) => [role, access])).toEqual(Array(2).fill(['independent', 'read']));
    for (const item of ['F1', 'F2']) {
      const opinions = [{ item, verdict: 'Open', evidence: `Doubt about ${item}`, citations: [] }];
      run.submit('verify', { opinions, discoveries: [] }, { actor: AGENT });
    }
    expect(JSON.stringify(run.step.material)).toContain('Doubt about F2');
    expect(run.submit('judge', judged(open('F1'), open('F2'))).saved['resolution.md']).toContain(
      'Parallel specialists',
    );
  });
});

describe('a decision that the parent resolution settled', () => {
  const settled = () => traced({ severity: 'blocker', settled: { report_id: 'F4', verdict: 'Intentional' } });
  const reopen = (change) => ({ reopen: { kind: 'contract', ref: 'README.md', change } });

  test('is known when its chain is traced', () => {
    const { step } = simulate(itemsOf({}, { settled: { report_id: 'F4', verdict: 'Intentional' } }));
    expect(step.material.at(-1).text.match(/id: \w+|settled: \w+/g)).toEqual([
      'id: F1',
      'id: F2',
      'settled: Intentional',
    ]);
  });

  test('is inherited without a new argument', () => {
    const run = settled().submit('judge', judged(dismissed('F1', 'Intentional', { challenge: null })));
    expect(run.saved['resolution.md']).toContain('`Inherited`');
  });

  test('reopens only on a concrete change', () => {
    expect(settled().violations(judged(confirmed('F1')))).toEqual([
      expect.stringContaining('was settled as Intentional'),
    ]);
    expect(settled().violations(judged(confirmed('F1', reopen('changed'))))).toEqual([
      expect.stringContaining('placeholder'),
    ]);
    const run = settled().submit('judge', judged(confirmed('F1', reopen('An empty cart is now free'))));
    expect(run.saved['resolution.md']).toContain('`Reopened`');
  });
});

describe('free notes', () => {
  const claim = {
    kind: 'test-gap',
    severity: 'minor',
    title: 'No test',
    path: null,
    line: null,
    entry: 'total',
    contract: 'is tested',
    effect: 'empty cart',
  };
  const notes = () => simulate([], { notes: 'Nice work.\nNothing tests\nan empty cart.' });

  test('become items that quote them, in a generation 0 report', () => {
    const answer = (quote) => ({ is_review: true, claims: [{ ...claim, quote }] });
    expect(notes().violations(answer('The cart is untested'))).toEqual([expect.stringContaining('not in the notes')]);
    const run = notes().submit('normalise', answer('Nothing tests an empty cart.'));
    expect(run.saved['source.md']).toContain('test-gap; entry=total; contract=is tested; gap=empty cart');
  });

  test('are shown line by line, whatever their line ends', () => {
    expect(simulate([], { notes: 'One.\rTwo.' }).step.material[0].text).toBe('One.\nTwo.');
  });

  test('that are no review are refused', () => {
    expect(() => notes().submit('normalise', { is_review: false, claims: [] })).toThrow('no code review');
  });
});
