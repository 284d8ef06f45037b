import { describe, expect, test } from 'vitest';
import { approve, changes as asksForChanges, finding } from '../../support/reviewers.js';
import { assessed, CODE, chain, change, confirmed, dismissed, FILES, fixed, judged, plan } from './answers.js';
import { AGENT, itemsOf, simulate } from './simulation.js';

const TEST = { 'test/cart.js': 'F1 is still broken' };
const FIX = { 'src/cart.js': `${FILES['src/cart.js']}// fixed` };

const BOTH = { edits: { ...TEST, ...FIX } };

const ruled = (options, { severity = 'major', ruling = confirmed('F1') } = {}) =>
  simulate(itemsOf({ severity }, { title: 'A false alarm' }), options).submit(
    'assess',
    judged(ruling, dismissed('F2')),
  );
const DONE = fixed(change('F1'));
const UNTESTED = fixed(change('F1', { failure_text: null, no_test_reason: 'It is a comment' }));
const isFixed = (files) => files['src/cart.js'].includes('fixed');

describe('proof', () => {
  test('a test that fails without the fix and passes with it is proven, in two tasks', () => {
    const run = ruled().submit('fix', DONE, BOTH);
    expect(run.item('F1')).toMatchObject({
      implementation: 'Verified',
      proof: { kind: 'proven', test_files: ['test/cart.js'], failed: { exit_code: 1 }, passed: [{ exit_code: 0 }] },
    });
    expect([run.tasks, run.ending.ok, run.problems()]).toEqual([['assess', 'fix'], true, []]);
  });

  test('the implementer is given only what it is to change', () => {
    expect(JSON.stringify(ruled().step.material)).not.toContain('A false alarm');
  });

  test('a host is not sent again what it has ruled on, and a model in a fresh context is', () => {
    expect(ruled().text()).not.toMatch(/Claim number 0|called at checkout/);
    expect(JSON.stringify(ruled().step.material)).toMatch(/Claim number 0.*called at checkout/);
  });

  test('a missing test is added with no failure first, and is only checked', () => {
    const ruling = confirmed('F1', { action: 'Test required', fix: plan({ files: [] }) });
    const run = ruled({ check: () => ({ exit_code: 0, output: 'ok' }) }, { ruling });
    run.submit('fix', fixed(change('F1', { files: ['test/cart.js'], failure_text: null })), { edits: TEST });
    expect(run.item('F1')).toMatchObject({ implementation: 'Verified', proof: { kind: 'checked' } });
    expect(run.problems()).toEqual([]);
  });

  test('the implementer must answer for each finding, and one that it gives up on is blocked', () => {
    const run = ruled();
    expect(run.violations(fixed())).toEqual(['F1 needs exactly one answer, and has 0.']);
    run.submit('fix', fixed(change('F1', { done: false, files: [], summary: 'It is generated' })));
    expect(run.item('F1')).toMatchObject({ implementation: 'Blocked', next: 'It is generated' });
    expect([run.ending.ok, run.problems()]).toEqual([false, []]);
  });

  test('with a reason for having no test, a passing check is only checked', () => {
    const run = ruled().submit('fix', UNTESTED, { edits: FIX });
    expect(run.item('F1').proof).toMatchObject({ kind: 'checked', reason: 'It is a comment' });
  });

  test.each([
    [{ failure_text: null }, 'give either'],
    [{ no_test_reason: 'It is hard' }, 'give either'],
    [{ failure_text: 'fail' }, 'at least 8 characters'],
    [{ files: ['test/cart.js'] }, 'carry the change'],
    [{ files: ['src/name.js'] }, 'src/name.js has not changed'],
  ])('a change with %j is refused', (more, message) => {
    const run = ruled();
    Object.assign(run.files, BOTH.edits);
    expect(run.violations(fixed(change('F1', more)))).toEqual([expect.stringContaining(message)]);
  });

  test('one failure cannot prove two fixes', () => {
    const run = simulate(itemsOf({}, {})).submit('assess', judged(confirmed('F1'), confirmed('F2')));
    Object.assign(run.files, BOTH.edits);
    const same = fixed(change('F1'), change('F2', { failure_text: 'F1 is still broken' }));
    expect(run.violations(same)).toEqual(Array(2).fill(expect.stringContaining('this finding alone')));
  });

  test.each([
    ['passes', { exit_code: 0, output: TEST['test/cart.js'] }, 'passes without the fix'],
    ['fails for another reason', { exit_code: 1, output: 'SyntaxError' }, 'does not print'],
    ['is killed', { exit_code: null, output: TEST['test/cart.js'] }, 'Without the fix'],
  ])('a test that %s without the fix proves nothing', (_, unfixed, reason) => {
    const check = (files) => (files['test/cart.js'] && !isFixed(files) ? unfixed : { exit_code: 0, output: 'ok' });
    const run = ruled({ check }).submit('fix', DONE, BOTH);
    expect(run.text()).toContain(reason);
    expect(run.submit('fix', DONE).item('F1')).toMatchObject({ implementation: 'Implemented', proof: null });
    expect(run.problems()).toEqual([]);
  });

  test('a mended typo in a test is proven again', () => {
    const run = ruled().submit('fix', DONE, { edits: { ...FIX, 'test/cart.js': 'F1 is stil broken' } });
    expect(run.submit('fix', DONE, { edits: TEST }).item('F1').proof.kind).toBe('proven');
  });

  test('a fix that fails its check is asked for again with the failing lines, three times in all', () => {
    const output = `not ok 3 - an empty cart\n${'ok 4 - another test\n'.repeat(500)}`;
    const run = ruled({
      check: (files) => (files['test/cart.js'] ? { exit_code: 1, output } : { exit_code: 0, output: 'ok' }),
    });
    for (const turn of [1, 2, 3]) {
      expect([run.text().includes('not ok 3'), run.text().includes('another test')]).toEqual([turn > 1, false]);
      run.submit('fix', DONE, { edits: { ...TEST, 'src/cart.js': `attempt ${turn}` } });
    }
    expect(run.item('F1')).toMatchObject({ implementation: 'Implemented', next: 'The check fails: run-tests' });
  });

  test('a test that was changed to pass proves nothing', () => {
    const run = ruled().submit('fix', DONE, { edits: { ...FIX, 'test/cart.js': '' } });
    expect(run.submit('fix', DONE).item('F1')).toMatchObject({ implementation: 'Implemented', proof: null });
  });

  test("with no check, a model's word verifies nothing", () => {
    const run = ruled({ checks: [] }).submit('fix', DONE, BOTH);
    expect(run.item('F1')).toMatchObject({ implementation: 'Implemented', proof: null });
    expect(run.ending.ok).toBe(false);
  });

  test('a work tree that changes after the proof is not verified', () => {
    const run = ruled({}, { severity: 'blocker' }).submit('fix', DONE, BOTH);
    run.submit('post-review', approve(), { actor: AGENT, edits: { 'src/cart.js': 'later' } });
    expect(run.item('F1')).toMatchObject({
      implementation: 'Implemented',
      proof: null,
      next: expect.stringContaining('changed after'),
    });
  });

  describe('with a check that failed before', () => {
    const OLD = 'not ok 1 - an old test (12 ms)';
    const failing = (withFix) => (files) => {
      const fresh = isFixed(files) ? withFix : `${files['test/cart.js'] ?? ''}\n${OLD}`;
      return { exit_code: 1, output: fresh };
    };

    test('that is said before the first task', () => {
      const run = simulate(itemsOf({}), { check: failing(OLD) });
      expect([run.step.name, run.notices[0]]).toEqual(['assess', expect.stringMatching(/already fails.*an old test/s)]);
    });

    test('a new test is still proven, and the old failure is reported', () => {
      const run = ruled({ check: failing('not ok 2 - an old test (9 ms)') }).submit('fix', DONE, BOTH);
      expect(run.ending.data).toMatchObject({ status: 'Resolved', residual_risks: [{ id: 'Failing check' }] });
      expect([run.item('F1').proof.kind, run.problems()]).toEqual(['proven', []]);
    });

    test.each([
      ['breaks another test', `${OLD}\nnot ok 2 - a name`, 'not ok 2 - a name'],
      ['stops every test from running', 'SyntaxError: Unexpected token', 'SyntaxError'],
      ['ends the run in silence', '', 'The check fails'],
    ])('a fix that %s is not', (_, output, shown) => {
      expect(
        ruled({ check: failing(output) })
          .submit('fix', DONE, BOTH)
          .text(),
      ).toContain(shown);
    });

    test('a change with no test is not verified', () => {
      const run = ruled({ check: failing(OLD) }).submit('fix', UNTESTED, { edits: FIX });
      expect(run.item('F1')).toMatchObject({ implementation: 'Implemented', proof: null });
    });
  });

  test('a change outside the owned files is reported, and blocks Resolved', () => {
    const run = ruled().submit('fix', DONE, { edits: { ...BOTH.edits, 'src/name.js': '' } });
    expect(run.ending.data).toMatchObject({
      status: 'Partially resolved',
      residual_risks: [{ risk: expect.stringContaining('src/name.js') }],
    });
  });

  test('a commit that nothing watched is disclosed, and blocks Resolved', () => {
    const run = Object.assign(ruled(), { git: { head: 'later' } }).submit('fix', DONE, BOTH);
    expect(run.ending.data).toMatchObject({
      status: 'Partially resolved',
      residual_risks: [{ risk: 'HEAD moved from head to later during the run.' }],
    });
  });

  test('the plan is shown before anything is changed', () => {
    const [{ text }] = ruled().outputs;
    expect(text).toMatch(
      /Nothing will be staged.*F1 An empty cart costs 0 \(src\/cart.js, test\/cart.js\).*run-tests/s,
    );
    expect(text).toContain(`Risks: ${plan().risks}`);
  });

  test('a fix for a review of what is staged is recorded as drift', () => {
    const scope = { ...simulate([]).intake.scope, kind: 'staged diff' };
    const run = ruled({ scope }).submit('fix', DONE, BOTH);
    expect(run.ending.data).toMatchObject({ status: 'Resolved', residual_risks: [{ id: 'Scope drift' }] });
  });

  test('staging stops the run', () => {
    const run = ruled({ incident: { what: 'It staged a file', undone: true } }).submit('fix', DONE, BOTH);
    expect(run.ending.data).toMatchObject({ status: 'Blocked', residual_risks: [{ risk: 'It staged a file' }] });
    expect(run.problems()).toEqual([]);
  });
});

describe("a model's command", () => {
  const proposing = (terminal) =>
    ruled({ checks: [], terminal }, { ruling: confirmed('F1', { fix: plan({ command: 'make test' }) }) });

  test('runs once a person approves it at a terminal', () => {
    const run = proposing(true).choose(2);
    expect(run.commands).toEqual(['make test']);
  });

  test.each([
    ['is declined', () => proposing(true).choose(1)],
    ['is approved through an agent', () => proposing(true).choose(2, 'relayed')],
    ['has no terminal to be approved at', () => proposing(false)],
  ])('never runs if it %s', (_, start) => {
    expect(start().submit('fix', DONE, BOTH).commands).toEqual([]);
  });
});

describe('the review of the fixes', () => {
  const blocker = (options) => ruled(options, { severity: 'blocker' }).submit('fix', DONE, BOTH);
  const claim = (more) => finding('The sum can overflow', { ...CODE, ...more });
  const reviewed = (...findings) => blocker().submit('post-review', asksForChanges(...findings), { actor: AGENT });

  test('happens once and is terminal: its findings go back to the user', () => {
    const run = reviewed(claim());
    expect(run.ending.data).toMatchObject({ status: 'Partially resolved', post_review_report: 'post.md' });
    expect(run.problems()).toEqual([]);
  });

  test('is held if the implementer asks for one, and covers only the changed chains', () => {
    const chains = [chain(['F1'], { effect: 'changed path' }), chain(['F2'], { effect: 'other path' })];
    const run = simulate(itemsOf({}, {}))
      .submit('assess', assessed(chains, confirmed('F1'), dismissed('F2')))
      .submit('fix', { ...DONE, review_reason: 'Rounding is subtle' }, BOTH);
    expect(run.step).toMatchObject({ name: 'post-review', role: 'independent', access: 'read' });
    expect(JSON.stringify(run.step.material).match(/(changed|other) path/g)).toEqual(['changed path']);
  });

  test('cannot reopen a settled item without a concrete change', () => {
    const closed = reviewed(claim({ repeats: 'F2' }));
    expect([closed.ending.ok, closed.problems()]).toEqual([true, []]);
    expect(closed.saved['post.md']).toContain('kept closed');
    const reopened = reviewed(claim({ repeats: 'F2', quote: '// fixed' }));
    expect([reopened.ending.ok, reopened.problems()]).toEqual([false, []]);
  });

  test('is never done by the author, and its absence is disclosed', () => {
    expect(blocker({ independent: false }).ending.text).toContain('no independent model');
  });

  test("without one, the implementer's discoveries are residual risks", () => {
    const discoveries = [{ title: 'A leak', evidence: 'in name.js' }];
    const run = ruled({ independent: false }).submit('fix', { ...DONE, discoveries }, BOTH);
    expect(run.ending.data.residual_risks).toMatchObject([{ id: 'D1-N1' }]);
  });

  test("weighs the implementer's discoveries, and cannot make one vanish", () => {
    const discoveries = [{ title: 'A leak', evidence: 'in name.js' }];
    const run = ruled().submit('fix', { ...DONE, discoveries }, BOTH);
    expect(JSON.stringify(run.step.material)).toContain('A leak');
    run.submit('post-review', approve(), { actor: AGENT });
    expect([run.ending.data.residual_risks, run.problems()]).toMatchObject([[{ id: 'D1-N1' }], []]);
  });

  test('is not available to a generation 1 source', () => {
    const source = { ...simulate([]).intake.source, parent: { id: 'rr-20260301-parent', path: 'parent.md' } };
    expect(blocker({ source }).ending.text).toContain('generation 1, which is terminal');
  });
});
