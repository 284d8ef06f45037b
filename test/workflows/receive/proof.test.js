import { describe, expect, test } from 'vitest';
import { approve, changes as asksForChanges, finding } from '../../support/reviewers.js';
import { alone, CODE, chain, confirmed, dismissed, FILES, failing, fixed, judged, plan } from './answers.js';
import { AGENT, itemsOf, simulate } from './simulation.js';

const TEST = { 'test/cart.js': 'F1 is still broken' };
const FIX = { 'src/cart.js': `${FILES['src/cart.js']}// fixed` };

const ruled = (options, { severity = 'major', ruling = confirmed('F1') } = {}) =>
  simulate(itemsOf({ severity }, { title: 'A false alarm' }), options)
    .submit('trace', { chains: [chain(['F1', 'F2'])] })
    .submit('judge', judged(ruling, dismissed('F2')));
const red = (options, more) => ruled(options, more).submit('add-tests', { tests: [failing('F1')] }, { edits: TEST });

describe('proof', () => {
  test('a test that fails and then passes unchanged is proven, in four calls', () => {
    const run = red().submit('fix', fixed(['F1']), { edits: FIX });
    expect(run.item('F1')).toMatchObject({
      implementation: 'Verified',
      proof: { kind: 'proven', test_files: ['test/cart.js'], failed: { exit_code: 1 }, passed: [{ exit_code: 0 }] },
    });
    expect(run.tasks).toEqual(['trace', 'judge', 'add-tests', 'fix']);
    expect(run.ending.ok).toBe(true);
    expect(run.problems()).toEqual([]);
  });

  test('the implementer is given only actionable items', () => {
    expect(JSON.stringify(ruled().step.material)).not.toContain('A false alarm');
  });

  test('a missing test is added with no failure first, and is only checked', () => {
    const ruling = confirmed('F1', { action: 'Test required', fix: plan({ files: [] }) });
    const changes = [{ item: 'F1', done: true, files: ['test/cart.js'], summary: 'Test an empty cart' }];
    const run = ruled({ check: () => ({ exit_code: 0, output: 'ok' }) }, { ruling });
    run.submit('fix', fixed([], { changes }), { edits: TEST });
    expect(run.item('F1')).toMatchObject({ implementation: 'Verified', proof: { kind: 'checked' } });
    expect(run.problems()).toEqual([]);
  });

  test('the implementer must answer for each item, and one that it gives up on is blocked', () => {
    const run = red();
    expect(run.violations(fixed([]))).toEqual(['F1 needs exactly one answer, and has 0.']);
    run.submit('fix', fixed([], { changes: [{ item: 'F1', done: false, files: [], summary: 'It is generated' }] }));
    expect(run.item('F1')).toMatchObject({ implementation: 'Blocked', next: 'It is generated' });
    expect([run.ending.ok, run.problems()]).toEqual([false, []]);
  });

  test('with a reason for having no test, a passing check is only checked', () => {
    const tests = [{ item: 'F1', failure_text: null, no_test_reason: 'It is a comment' }];
    const run = ruled()
      .submit('add-tests', { tests })
      .submit('fix', fixed(['F1']), { edits: FIX });
    expect(run.item('F1').proof).toMatchObject({ kind: 'checked', reason: 'It is a comment' });
  });

  test('the fix may not come with the test, and a claimed test must exist', () => {
    const run = ruled();
    expect(run.violations({ tests: [failing('F1')] })).toEqual([expect.stringContaining('none of its `test_files`')]);
    Object.assign(run.files, TEST, FIX);
    expect(run.violations({ tests: [failing('F1')] })).toEqual([expect.stringContaining('must fail before any fix')]);
  });

  test.each([
    ['passes', () => ({ exit_code: 0, output: TEST['test/cart.js'] })],
    ['fails for another reason', () => ({ exit_code: 1, output: 'SyntaxError' })],
    ['is killed', () => ({ exit_code: null, output: TEST['test/cart.js'] })],
  ])('a defect whose test %s three times is not fixed', (_, check) => {
    const run = red({ check });
    for (const _ of [2, 3]) run.submit('add-tests', { tests: [failing('F1')] });
    expect(run.item('F1')).toMatchObject({ implementation: 'Blocked', proof: null });
    expect(run.problems()).toEqual([]);
  });

  test('a claimed change must be real, and more than its test', () => {
    const run = red();
    expect(run.violations(fixed(['F1']))).toEqual(['F1: src/cart.js has not changed.']);
    const changes = [{ item: 'F1', done: true, files: ['test/cart.js'], summary: 'Tested' }];
    expect(run.violations(fixed([], { changes }))).toEqual([expect.stringContaining('carry the change')]);
  });

  test('a fix that fails its check is asked for again with the output, three times in all', () => {
    const run = red();
    for (const turn of [1, 2, 3]) {
      expect(JSON.stringify(run.step.material).includes('exit_code: 1')).toBe(turn > 1);
      run.submit('fix', fixed(['F1']), { edits: { 'src/cart.js': `attempt ${turn}` } });
    }
    expect(run.item('F1')).toMatchObject({ implementation: 'Implemented', next: 'The check fails: run-tests' });
  });

  test('a test that was changed to pass proves nothing', () => {
    const run = red().submit('fix', fixed(['F1']), { edits: { ...FIX, 'test/cart.js': '' } });
    expect(run.item('F1')).toMatchObject({
      implementation: 'Implemented',
      next: expect.stringContaining('test was changed'),
    });
  });

  test("with no check, a model's word verifies nothing", () => {
    const run = ruled({ checks: [] }).submit('fix', fixed(['F1']), { edits: FIX });
    expect(run.item('F1')).toMatchObject({ implementation: 'Implemented', proof: null });
    expect(run.ending.ok).toBe(false);
  });

  test.each([
    ['its own log', 'run.log', 'Verified'],
    ['the code', 'src/name.js', 'Implemented'],
  ])('a check that keeps rewriting %s (%s) leaves the item %s', (_, path, state) => {
    const check = (files) => {
      files[path] += '.';
      return {
        exit_code: files['src/cart.js'].includes('fixed') ? 0 : 1,
        output: files['src/cart.js'].includes('fixed') ? '' : TEST['test/cart.js'],
      };
    };
    const run = red({ check }).submit('fix', fixed(['F1']), { edits: FIX });
    expect([run.item('F1').implementation, run.ending.ok]).toEqual([state, state === 'Verified']);
  });

  test('a change outside the owned files is reported, and blocks Resolved', () => {
    const run = red().submit('fix', fixed(['F1']), { edits: { ...FIX, 'src/name.js': '' } });
    expect(run.ending.data).toMatchObject({
      status: 'Partially resolved',
      residual_risks: [{ risk: expect.stringContaining('src/name.js') }],
    });
  });

  test('a commit that nothing watched is disclosed, and blocks Resolved', () => {
    const run = Object.assign(red(), { git: { head: 'later' } }).submit('fix', fixed(['F1']), { edits: FIX });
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
    const run = red({ scope }).submit('fix', fixed(['F1']), { edits: FIX });
    expect(run.ending.data).toMatchObject({ status: 'Resolved', residual_risks: [{ id: 'Scope drift' }] });
  });

  test('staging stops the run', () => {
    const run = red({ incident: { what: 'It staged a file', undone: true } });
    expect(run.ending.data).toMatchObject({ status: 'Blocked', residual_risks: [{ risk: 'It staged a file' }] });
    expect(run.problems()).toEqual([]);
  });
});

describe("a model's command", () => {
  const proposing = (terminal) =>
    ruled({ checks: [], terminal }, { ruling: confirmed('F1', { fix: plan({ command: 'make test' }) }) });

  test('runs once a person approves it at a terminal', () => {
    const run = proposing(true)
      .choose(2)
      .submit('add-tests', { tests: [failing('F1')] }, { edits: TEST });
    expect(run.commands).toEqual(['make test']);
  });

  test.each([
    ['is declined', () => proposing(true).choose(1)],
    ['is approved through an agent', () => proposing(true).choose(2, 'relayed')],
    ['has no terminal to be approved at', () => proposing(false)],
  ])('never runs if it %s', (_, start) => {
    expect(start().submit('fix', fixed(['F1']), { edits: FIX }).commands).toEqual([]);
  });
});

describe('the review of the fixes', () => {
  const blocker = (options) => red(options, { severity: 'blocker' }).submit('fix', fixed(['F1']), { edits: FIX });
  const claim = (more) => finding('The sum can overflow', { ...CODE, ...more });
  const reviewed = (...findings) => blocker().submit('post-review', asksForChanges(...findings), { actor: AGENT });

  test('happens once and is terminal: its findings go back to the user', () => {
    const run = reviewed(claim());
    expect(run.ending.data).toMatchObject({ status: 'Partially resolved', post_review_report: 'post.md' });
    expect(run.problems()).toEqual([]);
  });

  test('is held if the implementer asks for one, and covers only the changed chains', () => {
    const run = simulate(itemsOf({}, {}))
      .submit('trace', { chains: [chain(['F1']), chain(['F2'])] })
      .submit('orchestrate', alone)
      .submit('judge', judged(confirmed('F1'), dismissed('F2')))
      .submit('add-tests', { tests: [failing('F1')] }, { edits: TEST })
      .submit('fix', fixed(['F1'], { review_reason: 'Rounding is subtle' }), { edits: FIX });
    expect(run.step).toMatchObject({ name: 'post-review', role: 'independent', access: 'read' });
    expect(JSON.stringify(run.step.material).match(/EC\d/g)).toEqual(['EC1']);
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
    const run = red({ independent: false }).submit('fix', fixed(['F1'], { discoveries }), { edits: FIX });
    expect(run.ending.data.residual_risks).toMatchObject([{ id: 'D1-N1' }]);
  });

  test("weighs the implementer's discoveries, and cannot make one vanish", () => {
    const discoveries = [{ title: 'A leak', evidence: 'in name.js' }];
    const run = red().submit('fix', fixed(['F1'], { discoveries }), { edits: FIX });
    expect(JSON.stringify(run.step.material)).toContain('A leak');
    run.submit('post-review', approve(), { actor: AGENT });
    expect([run.ending.data.residual_risks, run.problems()]).toMatchObject([[{ id: 'D1-N1' }], []]);
  });

  test('is not available to a generation 1 source', () => {
    const source = { ...simulate([]).intake.source, parent: { id: 'rr-20260301-parent', path: 'parent.md' } };
    expect(blocker({ source }).ending.text).toContain('generation 1, which is terminal');
  });
});
