import { describe, expect, test } from 'vitest';
import { stateAfter } from '../../../src/core/answer.ts';
import { reviewFault } from '../../../src/workflows/receive/effects/sources/received.ts';
import { alone, assessed, CODE, chain, challenge, claim, confirmed, dismissed, judged, open, plan } from './answers.js';
import { AGENT, itemsOf, simulate } from './simulation.js';

/** One finding. `on(ruling)` is that ruling with a chain that has the fields in `more`. */
function traced(draft = {}, more = {}, options = {}) {
  const run = simulate(itemsOf(draft), { fix: false, ...options });
  run.on = (...rulings) => assessed([chain(['F1'], more)], ...rulings);
  run.rule = (ruling, extra) => run.submit('assess', run.on(ruling), extra);
  run.refusals = (...rulings) => run.violations(run.on(...rulings));
  return run;
}
const basis = (kind, citation = null) => ({ basis: { kind, evidence: 'as it was always done', citation } });

const TWO_CHAINS = [chain(['F1']), chain(['F2'])];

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
    expect(simulate(itemsOf({})).violations(assessed(chains, open('F1')))).toEqual([expect.stringContaining(message)]);
  });

  test('a work tree that changes before the dispositions are final stops the run', () => {
    expect(() => traced().rule(confirmed('F1'), { edits: { 'src/name.js': '' } })).toThrow('tree-changed');
  });

  test('a ruling is judged only once its chain is sound', () => {
    const wrong = confirmed('F1', { action: 'No change needed', fix: null });
    expect(traced({}, { guards: 'TBD' }).refusals(wrong)).toEqual([
      expect.stringContaining('`guards` is a placeholder'),
    ]);
    expect(traced().refusals(wrong)).toEqual([expect.stringContaining('cannot take')]);
  });

  test('no task may write before the dispositions are final', () => {
    const run = simulate(itemsOf({ severity: 'blocker' }, { severity: 'blocker' }));
    const steps = [run.step, run.submit('assess', assessed(TWO_CHAINS, confirmed('F1'), confirmed('F2'))).step];
    steps.push(run.submit('orchestrate', alone).step);
    expect(steps.map(({ access }) => access)).toEqual(['read', 'none', 'write']);
  });

  test('long claims go whole, in more batches', () => {
    const text = 'It fails. '.repeat(2000);
    const { pending } = simulate(itemsOf({ text }, { text }, {}));
    expect(pending.map(({ material }) => material.at(-1).text.split(text.trim()).length - 1)).toEqual([1, 1]);
  });

  test('a large review is traced in batches, all at once', () => {
    expect(simulate(itemsOf(...Array(30).fill({}))).pending.map(({ name }) => name)).toEqual([
      'assess',
      'assess',
      'assess',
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
    ['a fix from a blocked chain', { gap: 'The server is private' }, confirmed('F1'), 'chain is blocked'],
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
    ['a dismissal from a blocked chain', { gap: 'The server is private' }, dismissed('F1'), 'chain is blocked'],
    [
      'a test for an unverifiable item',
      {},
      open('F1', { verdict: 'Unverifiable', action: 'Test required', fix: plan() }),
      'never fixed',
    ],
    ['a fix that owns no file', {}, confirmed('F1', { fix: plan({ files: [] }) }), 'names its `files`'],
    ['a fix outside the repository', {}, confirmed('F1', { fix: plan({ files: ['../x'] }) }), 'is not the path'],
    ['an open item with no next step', {}, open('F1', { next: null }), 'needs `next`'],
    ['a duplicate of itself', {}, dismissed('F1', 'Duplicate', { duplicate_of: 'F1' }), 'another finding'],
    ['evidence that says nothing', {}, confirmed('F1', { evidence: 'TBD' }), '`evidence` is a placeholder'],
  ])('refuses %s', (_, more, ruling, message) => {
    expect(traced({}, more).refusals(ruling)).toEqual([expect.stringContaining(message)]);
  });

  test('the traced code shows no intent for an item that names no file', () => {
    const run = traced({ path: null }, basis('requirement', CODE));
    expect(run.refusals(dismissed('F1', 'Intentional'))).toEqual([expect.stringContaining('Intentional needs')]);
  });

  test('every item has exactly one', () => {
    expect(traced().refusals()).toEqual(['F1 needs exactly one answer, and has 0.']);
    expect(traced().refusals(open('F1'), open('F1'))).toEqual(['F1 needs exactly one answer, and has 2.']);
  });

  test('a severe item cannot vanish as the duplicate of a lesser one', () => {
    const run = simulate(itemsOf({}, { severity: 'minor' }));
    const rulings = judged(dismissed('F1', 'Duplicate', { duplicate_of: 'F2' }), confirmed('F2'));
    expect(run.violations(rulings)).toEqual([expect.stringContaining('more severe')]);
  });

  test('two items cannot vanish as duplicates of each other', () => {
    const run = simulate(itemsOf({}, {}));
    const copy = (item, duplicate_of) => dismissed(item, 'Duplicate', { duplicate_of });
    expect(run.violations(judged(copy('F1', 'F2'), copy('F2', 'F1')))).toEqual(
      Array(2).fill(expect.stringContaining('not itself a Duplicate')),
    );
  });

  test('a model that carries a defect forward has not accepted its risk', () => {
    const ruling = confirmed('F1', { action: 'Carried forward', fix: null, next: 'Ask the owner' });
    const run = traced({}, {}, { fix: true }).rule(ruling);
    expect(run.ending).toMatchObject({ ok: false, data: { status: 'Partially resolved' } });
    expect(stateAfter({ workflow: 'receive', ...run.item('F1') })).toBe('open');
  });

  test('a fault of the review has no chain, and is never fixed', () => {
    const run = simulate([reviewFault('scope', 'Drift', 'It moved')]);
    expect(run.violations(assessed([], confirmed('F1')))).toEqual([expect.stringContaining('fault of the review')]);
    expect(run.submit('assess', assessed([], open('F1'))).problems()).toEqual([]);
  });

  test('--no-fix stops after the dispositions', () => {
    const run = traced().rule(confirmed('F1'));
    expect(run.item('F1').implementation).toBe('Not started');
    expect(run.ending).toMatchObject({ ok: false, data: { status: 'Partially resolved' } });
    expect(run.problems()).toEqual([]);
  });

  test('a discovery is a residual risk and never work', () => {
    const run = traced({}, {}, { fix: true });
    run.submit('assess', { ...judged(dismissed('F1')), discoveries: [{ title: 'A leak', evidence: 'in name.js' }] });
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
    opinions: [{ finding: 'F1', challenge_holds, evidence: 'An empty cart throws', citations: [CODE] }],
    discoveries: [],
  });
  const challenged = () => traced({ severity: 'blocker' }).rule(dismissed('F1'));

  test.each([
    ['blocker', false, 'contest'],
    ['major', true, 'contest'],
    ['major', false, undefined],
    ['minor', true, undefined],
  ])('a challenged %s (security-critical: %s) goes to %s', (severity, security_critical, name) => {
    const { step } = traced({ severity }, { security_critical }).rule(dismissed('F1'));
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
      .submit('assess', judged(dismissed('F1'), confirmed('F2')))
      .submit('contest', opinion(false));
    expect(run.violations(judged(confirmed('F1'), dismissed('F2')))).toEqual([
      expect.stringContaining('F2 is not one of'),
    ]);
  });

  test("a verifier's discovery is returned under its own number, and is never work", () => {
    const discoveries = [{ title: 'A leak', evidence: 'in name.js' }];
    const run = traced({ severity: 'blocker' }, {}, { fix: true })
      .rule(dismissed('F1'))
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
    [2, 'Disproved'],
  ])("a dispute that remains is the person's: choice %s leaves it %s", (choice, verdict) => {
    const run = challenged()
      .submit('contest', opinion(false))
      .submit('reconsider', judged(dismissed('F1')));
    expect(run.choose(choice).item('F1').verdict).toBe(verdict);
    expect(run.problems()).toEqual([]);
  });

  test("an owner's decision that is not written down is put to the person", () => {
    const run = traced({}, basis('owner-decision')).rule(dismissed('F1', 'Intentional'));
    expect(run.choose(2).item('F1')).toMatchObject({
      verdict: 'Intentional',
      evidence: expect.stringContaining('A person'),
    });
  });

  test('so is a finding that its reviewer left to a person', () => {
    const run = traced({ needs_person: true }, {}, { fix: true }).rule(confirmed('F1'));
    expect(run.choose(1).item('F1').verdict).toBe('Open');
  });

  test.each([
    ['two ordinary chains', ['major', 'major'], true, undefined],
    ['one blocker', ['blocker', 'major'], true, undefined],
    ['blockers on two chains', ['blocker', 'blocker'], true, 'orchestrate'],
    ['those, with no model to delegate to', ['blocker', 'blocker'], false, undefined],
  ])('the author is asked about specialists only for risk: %s', (_, severities, independent, name) => {
    const run = simulate(itemsOf(...severities.map((severity) => ({ severity }))), { fix: false, independent });
    expect(run.submit('assess', assessed(TWO_CHAINS, confirmed('F1'), confirmed('F2'))).step?.name).toBe(name);
    if (!name) expect(run.saved['resolution.md']).toMatch(/Single verifier[\s\S]*Decision rationale: \w/);
  });

  test('specialists run in parallel on their own findings, and the author hears those that disagree', () => {
    const run = simulate(itemsOf({ severity: 'blocker' }, { severity: 'blocker' }), { fix: false });
    run.submit('assess', assessed(TWO_CHAINS, confirmed('F1'), confirmed('F2')));
    const split = (...lists) => ({ ...alone, specialists: lists.map((findings) => ({ angle: 'money', findings })) });
    expect(run.violations(split(['F1', 'F2'], ['F1', 'F2']))).toEqual([expect.stringContaining('Divide')]);
    run.submit('orchestrate', split(['F1'], ['F2']));
    expect(run.pending.map(({ role, access }) => [role, access])).toEqual(Array(2).fill(['independent', 'read']));
    for (const [finding, verdict] of [
      ['F1', 'Confirmed'],
      ['F2', 'Open'],
    ]) {
      const opinions = [{ finding, verdict, evidence: `Thoughts on ${finding}`, citations: [] }];
      run.submit('verify', { opinions, discoveries: [] }, { actor: AGENT });
    }
    expect(run.text().match(/Thoughts on \w+/g)).toEqual(['Thoughts on F2']);
    expect(run.submit('reconsider', judged(open('F2'))).saved['resolution.md']).toContain('Parallel specialists');
    expect([run.item('F2').verdict, run.problems()]).toEqual(['Open', []]);
  });
});

describe('a ruling that rests on inference', () => {
  const inferred = (ruling) => traced({}, basis('product-intent'), { fix: true }).rule(ruling);

  test('is one question, and the fix goes ahead on the person’s word', () => {
    const run = inferred(confirmed('F1'));
    expect(run.step.question.context).toMatch(/An empty cart costs 0.*Nothing states how/s);
    expect(run.choose(1).step).toMatchObject({ name: 'fix' });
    expect(run.step.material[1].text).toMatch(/kind: owner-decision\s+evidence: "A person decided/);
  });

  test.each([
    ['a fix', confirmed('F1'), 2],
    ['a dismissal', dismissed('F1'), 1],
    ['an intent', dismissed('F1', 'Intentional'), 1],
    ['a doubt', open('F1'), 1],
  ])('is never final without them: %s stays open', (_, ruling, choice) => {
    const run = inferred(ruling).choose(choice);
    expect([run.item('F1').verdict, run.tasks, run.problems()]).toEqual(['Open', ['assess'], []]);
  });

  test('is traced and ruled on again by their own words, with no second question', () => {
    const run = inferred(open('F1')).choose(null, 'terminal', 'An empty cart is free');
    expect(run.text()).toContain('An empty cart is free');
    run.submit(
      'reconsider',
      assessed(
        [chain(['F1'], { ...basis('product-intent'), effect: 'a revised effect' })],
        dismissed('F1', 'Intentional'),
      ),
    );
    expect([run.ending.ok, run.problems()]).toEqual([true, []]);
    expect(run.saved['resolution.md']).toMatch(/a revised effect.*kind:owner-decision.*An empty cart is free/);
    expect(run.answers).toMatchObject([{ answer: { via: 'terminal', words: 'An empty cart is free' } }]);
  });

  test('that then dismisses a blocker still meets the adversary, whose objection leaves it open', () => {
    const opinions = [{ finding: 'F1', challenge_holds: false, evidence: 'It throws', citations: [CODE] }];
    const run = traced({ severity: 'blocker' }, basis('product-intent'))
      .rule(open('F1'))
      .choose(null, 'terminal', 'Look at the callers')
      .submit('reconsider', judged(dismissed('F1', 'Stale')))
      .submit('contest', { opinions, discoveries: [] })
      .submit('reconsider', judged(dismissed('F1', 'Stale')));
    expect([run.item('F1').verdict, run.problems()]).toEqual(['Open', []]);
  });

  test('changes the basis for that finding alone', () => {
    const shared = [chain(['F1', 'F2'], basis('code-history'))];
    const run = simulate(itemsOf({}, {}), { fix: false }).submit(
      'assess',
      assessed(shared, confirmed('F1'), confirmed('F2')),
    );
    run.choose(1).choose(2);
    expect([run.item('F1').verdict, run.item('F2').verdict, run.problems()]).toEqual(['Confirmed', 'Open', []]);
  });
});

describe('what is known of a finding', () => {
  test.each([[{ unrated: true, severity: 'minor' }], [{ severity: 'question' }]])(
    '%j needs a severity once it is real',
    (draft) => {
      expect(traced(draft).refusals(confirmed('F1'))).toEqual([expect.stringContaining('give its `severity`')]);
      expect(traced(draft).refusals(dismissed('F1'))).toEqual([]);
      const run = traced(draft).rule(confirmed('F1', { severity: 'major' }));
      expect([run.item('F1').severity, run.answers[0].severity, run.problems()]).toEqual(['major', 'major', []]);
    },
  );

  test.each([
    [{ decision: 'Make it free' }, 'a person has decided it'],
    [{ reproduction: { command: 'node f1.js', failing_lines: 'It throws' } }, 'saw its reproduction fail'],
  ])('%j rules out Disproved', (draft, message) => {
    expect(traced(draft).refusals(dismissed('F1'))).toEqual([expect.stringContaining(message)]);
  });

  test('an answer that an agent passed on leaves a finding that needs a person unresolved', () => {
    const ending = (via) => traced({ needs_person: true }).rule(dismissed('F1')).choose(2, via).ending;
    expect(ending('terminal').ok).toBe(true);
    expect(ending('relayed')).toMatchObject({ ok: false, text: expect.stringContaining('gainsay decide cart F1') });
  });
});

describe('a small request', () => {
  const small = (more) => ({
    ...assessed([]),
    small_requests: [{ finding: 'F1', citation: CODE, files: ['src/cart.js'], expected: 'It is called sum', ...more }],
  });

  test('needs no chain or ruling from the author, and has both in the report', () => {
    const run = traced({ severity: 'minor' }).submit('assess', small());
    expect([run.item('F1').verdict, run.problems()]).toEqual(['Confirmed', []]);
  });

  test.each([
    ['a serious finding', {}, {}, 'is no small request'],
    ['one that needs a person', { severity: 'minor', needs_person: true }, {}, 'is no small request'],
    [
      'code that is not there',
      { severity: 'minor' },
      { citation: { ...CODE, quote: 'invented()' } },
      'does not contain',
    ],
    ['no file', { severity: 'minor' }, { files: [] }, 'names its `files`'],
  ])('is refused for %s', (_, draft, more, message) => {
    expect(traced(draft).violations(small(more))).toEqual([expect.stringContaining(message)]);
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
    const run = settled().rule(dismissed('F1', 'Intentional', { challenge: null }));
    expect(run.saved['resolution.md']).toContain('`Inherited`');
  });

  test('reopens only on a concrete change', () => {
    expect(settled().refusals(confirmed('F1'))).toEqual([expect.stringContaining('was settled as Intentional')]);
    expect(settled().violations(judged(confirmed('F1', reopen('changed'))))).toEqual([
      expect.stringContaining('placeholder'),
    ]);
    const run = settled().rule(confirmed('F1', reopen('An empty cart is now free')));
    expect(run.saved['resolution.md']).toContain('`Reopened`');
  });
});

describe('free notes', () => {
  const NOTES = 'Nice work.\n\n- Nothing tests\n  an empty cart. Also the name is odd.\n- Cents drift.';
  const notes = (text = NOTES, more = {}) => simulate([], { notes: text, fix: false, ...more });
  const answer = (...claims) => ({ is_review: true, claims, ...judged(...claims.map(({ finding }) => open(finding))) });

  test('become findings that quote them, in the task that rules on them', () => {
    expect(notes().violations(answer(claim('F1', 'The cart is untested')))).toEqual([
      expect.stringContaining('not in the notes'),
    ]);
    const run = notes().submit('assess', answer(claim('F1', 'Nothing tests an empty cart.')));
    expect([run.tasks, run.problems()]).toEqual([['assess'], []]);
    expect(run.saved['source.md']).toContain('effect=Nothing tests an empty cart.');
  });

  test('have every part that no claim quotes listed as unclaimed', () => {
    const run = notes().submit(
      'assess',
      answer(claim('F1', 'Nothing tests an empty cart.'), claim('F2', 'Cents drift.')),
    );
    expect(run.ending.data.unclaimed).toEqual(['Nice work.', 'Also the name is odd.']);
    for (const text of [run.ending.text, run.saved['resolution.md']])
      expect(text).toMatch(/Unclaimed.*Also the name is odd/s);
  });

  test.each([
    ['Nit: Cents drift.', []],
    ['## Bugs\n\nA few things:\n\n1. **Major:** Cents drift.', []],
    ['- [minor] Cents drift.', []],
    ['**Blocker** — Cents drift.', []],
    ['Nice work.\n\n**Rounding**\n\nCents drift.', ['Nice work.']],
    ['The cache is never cleared either: Cents drift.', ['The cache is never cleared either:']],
    ['## Leaks\n\nIt leaks.\n\nCents drift.\n\nTo do:', ['## Leaks', 'It leaks.', 'To do:']],
  ])('have no label that leads into a claim listed as unclaimed: %j', (text, unclaimed) => {
    const run = notes(text).submit('assess', answer(claim('F1', 'Cents drift.')));
    expect(run.ending.data.unclaimed).toEqual(unclaimed);
  });

  test("take the case's labels, whatever the author called them", () => {
    const claims = [claim('one', 'Cents drift.'), claim('two', 'Nice work.')];
    const rulings = judged(open('one'), dismissed('two', 'Duplicate', { duplicate_of: 'one' }));
    const run = notes().submit('assess', { is_review: true, claims, ...rulings });
    expect([run.item('F2').evidence, run.problems()]).toEqual([expect.stringContaining('The same as F1'), []]);
  });

  test('that are long are listed first, and ruled on in batches', () => {
    const run = notes(NOTES.repeat(100)).submit('list-claims', {
      is_review: true,
      claims: [claim('F1', 'Cents drift.')],
    });
    expect(run.submit('assess', judged(open('F1'))).problems()).toEqual([]);
  });

  test('are shown line by line, whatever their line ends', () => {
    expect(notes('One.\rTwo.').step.material[0].text).toBe('One.\nTwo.');
  });

  test('that are no review are refused', () => {
    expect(() => notes().submit('assess', { is_review: false, claims: [], ...assessed([]) })).toThrow('no code review');
  });
});
