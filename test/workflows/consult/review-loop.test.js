import { describe, expect, test } from 'vitest';
import { DRAFT, NO_QUESTION, question, revision, screening } from './script.js';
import { atGate, fresh, sitting } from './sitting.js';

const target = (given) => ({ kind: 'target', given });
const maximum = (given) => ({ kind: 'maximum', given });

test('no task lets the author write', () => {
  const it = sitting(fresh(), () => [3, 'No header']);
  const steps = [it.step, it.submit(NO_QUESTION).step, it.submit(DRAFT).answer('1').step];
  steps.push(it.submit(screening(it.comments())).step);
  expect(steps.map(({ name, access }) => [name, access])).toEqual(
    ['inquire', 'draft', 'screen', 'revise'].map((name) => [name, 'read']),
  );
});

describe('the review gate', () => {
  test('has the fixed wording', () => {
    expect(atGate([]).text).toBe(`---
**Question 1: Ready to run the adversarial review?**

The plan is ready for a fresh review. The active stop policy is stop at 5/5, and the automatic-review limit is 5, with 0 reviews complete. The reviewer will receive only the complete plan and the references it explicitly names, so approval here controls when that isolated review begins.

1. Approve and run the adversarial review now. (Recommended)
2. Add something first.
3. Other — describe how you want to proceed.
---`);
  });

  test.each(['1, and also export the totals', 'yes, and export the totals'])(
    '%j is an addition, and leads to a fresh gate',
    (words) => {
      const it = atGate([]).answer(words).work();
      expect(it.dispatches).toEqual([]);
      expect(it.plan).toContain(words);
      expect(it.text).toContain('Question 2: Ready to run');
    },
  );

  test.each(['No.', 'yes, no', 'yes 2', '1 please', 'no comments'])('%j is no choice and no addition', (words) => {
    expect(() => atGate([]).answer(words)).toThrow('Give just a number from 1 to 2');
  });

  test.each([
    'approve and run the adversarial review now',
    '1. Approve and run the adversarial review now. (Recommended)',
    'yes',
    'Yes please.',
    'OK, go ahead!',
  ])('%j is option 1', (words) => expect(atGate([[5]]).answer(words).dispatches).toHaveLength(1));

  test('says which sections the plan lacks', () => {
    const it = atGate([]);
    expect(it.notices.at(-1)).not.toContain('lacks');
    it.plan = it.plan.replace('## Constraints', '');
    expect(it.answer('1').work().notices.at(-1)).toContain('it lacks: Constraints.');
  });

  test('option 2 asks what to add, and the author may ask about it', () => {
    const it = atGate([]).answer('2').answer('Export totals too').submit(question('Which totals?')).answer('1').work();
    expect(it.plan).toMatch(/D1.*Export totals too.*D2. Which totals\?/s);
    expect(it.text).toContain('Question 4: Ready to run');
  });

  test('an edit while it waits is kept, and needs a fresh gate', () => {
    const it = atGate([]);
    it.plan = it.plan.replace('Excel files.', 'Excel files.\n\nPDF files.');
    it.answer('1').submit(question('Why no PDF?')).answer('1').submit(NO_QUESTION);
    expect(it.violations({ edits: [{ for: [], old: 'PDF files.', new: '' }], applied: [] })).toEqual([
      expect.stringContaining('PDF files.'),
    ]);
    expect(it.work().dispatches).toEqual([]);
    expect(it.text).toContain('Ready to run');
    expect(it.plan).toContain('PDF files.');
  });

  test('a reference that cannot be included is a question, never an incomplete packet', () => {
    const it = atGate([]);
    it.plan = it.plan.replace('## References\n', '## References\n\n- [notes](../notes.md)');
    expect(it.answer('1').work().text).toMatch(/references that cannot be given.*\.\.\/notes\.md is missing/s);
    it.answer('1').submit({ edits: [{ for: [], old: '- [notes](../notes.md)', new: '' }], applied: [] });
    expect(it.text).toContain('Ready to run');
  });
});

describe('after a review', () => {
  test('its score, packet, comments and notes are saved before the author acts on them', () => {
    const it = atGate([[3, 'No header']]).answer('1');
    expect(it.step.name).toBe('screen');
    expect(it.record).toMatch(/### Review 1: 3\/5, REVISE\n\nPacket `packets\/\w+\.md`.*by a\..*No header.*A note\./s);
  });

  test('APPROVED stops at once, below the target too, and its notes are shown', () => {
    const it = atGate([[4]]).answer('1');
    expect(it.ending.data).toMatchObject({ stop_reason: 'approved', rating: 4, final_plan_reviewed: true });
    expect(it.text).toContain('A note.');
    expect(it.record).toContain('A note.');
  });

  test('below the target, comments are applied and reviewed again with no question', () => {
    const it = atGate([[3, 'No header'], [4, 'No quoting'], [5]])
      .answer('1')
      .work();
    expect(it.dispatches.map((plan) => plan.match(/Handle point/g)?.length ?? 0)).toEqual([0, 1, 2]);
    expect(it.state.nextQuestion).toBe(2);
    expect(it.notices.join('\n')).toMatch(/from \d+ to \d+ words \(\+\d+%\).*\+Handle point 1.*3\/5 → 4\/5 → 5\/5/s);
  });

  test('a met target applies the remaining comments once, unreviewed, and both summary and handoff say so', () => {
    const it = atGate([[4, 'No ``` header']], [target('4')])
      .answer('1')
      .work();
    expect(it.dispatches).toHaveLength(1);
    expect(it.plan.match(/Handle point 1/g)).toHaveLength(1);
    const [summary, fence] = it.text.split('## Handoff');
    for (const fact of [
      '/state/export/plan.md',
      'rating: 4/5',
      'stop at 4/5',
      'target was met',
      'F1: No',
      'intentionally not re-reviewed',
    ]) {
      expect(summary).toContain(fact);
      expect(fence).toContain(fact);
    }
    expect(fence).toContain(`\`\`\`\`text\n${it.ending.data.handoff}\n\`\`\`\``);
    expect(it.record).toMatch(/without another review:\n {2}- F1/);
  });

  test('a target that is raised after it was met leads to a fresh gate', () => {
    const it = atGate([[4, 'No header']], [target('4')])
      .answer('1')
      .work();
    expect(it.restart([target('5')]).text).toContain(
      'stop at 5/5, and the automatic-review limit is 5, with 1 reviews',
    );
  });

  test('the zero-comments target is not met by 5/5 with a comment', () => {
    expect(
      atGate([[5, 'A typo'], [5]], [target('zero-comments')])
        .answer('1')
        .work().dispatches,
    ).toHaveLength(2);
  });

  test('a failed review uses none of the limit and approves nothing', () => {
    const it = atGate([null, [5]], [maximum('1')]).answer('1');
    expect(it.text).toMatch(/could not be reviewed.*quota exceeded/s);
    expect(it.record).toContain('Reviews completed: 0');
    expect(it.answer('1').ending.data.stop_reason).toBe('approved');
  });

  test('an edit made while the author corrects is kept, and the comments are still applied', () => {
    const it = atGate([[3, 'No header']]).answer('1');
    it.submit(screening(it.comments()));
    it.plan += '\nMine.\n';
    it.submit(revision(['F1'])).work();
    expect(it.plan).toMatch(/Handle point 1.*Mine\./s);
    expect(it.text).toContain('Ready to run');
    expect(it.dispatches).toHaveLength(1);
  });
});

describe('a comment that needs the client', () => {
  const blocked = (settings) => atGate([[5, 'Archived rows?', 'A typo']], settings).answer('1');

  test('interrupts a review that meets the target, with all four routes', () => {
    const it = blocked().work();
    expect(it.text.match(/^\d\. \w+/gm)).toEqual(['1. Resolve', '2. Explicitly', '3. Exit', '4. Other']);
    expect(it.record).toMatch(/Latest verdict: BLOCKERS.*Pending human decision:\n {2}- May the export/s);
  });

  test('is saved as pending before the author sees it', () => {
    expect(blocked().record).toContain('Pending human decision:\n  - F1: Archived rows?\n');
  });

  test('the author can raise the flag but not clear it, and must look at every comment', () => {
    expect(blocked().violations({ self_resolvable: ['F1', 'F9'], decisions: [] })).toEqual([
      'List F2 exactly once.',
      expect.stringContaining('F9'),
      expect.stringContaining('cannot clear'),
    ]);
    const it = atGate([[5, 'Drop old rows']]).answer('1');
    expect(it.submit(screening(it.comments(), ['F1'])).record).toContain('Latest verdict: BLOCKERS');
    expect(it.text).toContain('May the export');
  });

  test('a resolution is revised into the plan, before a fresh gate', () => {
    const it = blocked().work().answer('1').work();
    expect(it.plan).toMatch(/Leave them out.*Handle point 1.*Handle point 2/s);
    expect(it.text).toContain('limit is 5, with 1 reviews complete');
  });

  test('each decision is asked alone, and one accepted risk does not hand off the rest', () => {
    const it = atGate([[5, 'Archived rows?', 'Guests?']])
      .answer('1')
      .work();
    expect(it.text).toContain('(point 1)');
    expect(it.answer('2').text).toContain('(point 2)');
    expect(it.answer('1').work().text).toContain('Ready to run');
    expect(it.dispatches).toHaveLength(1);
  });

  test('at the limit, the bounded stop comes before that gate', () => {
    expect(
      blocked([maximum('1')])
        .work()
        .answer('1')
        .work().text,
    ).toContain('limit is reached');
  });

  test('accepting the risk hands off, with the risk in the plan and the other comments applied', () => {
    const it = blocked().work();
    expect(it.text).toContain('handed off with no further review');
    it.answer('2').work();
    expect(it.ending.data).toMatchObject({ stop_reason: 'risk-accepted', applied_comments: [{ id: 'F2' }] });
    expect(it.ending.data.handoff).toContain('accepted:\n  - F1: Archived rows?');
    expect(it.plan).toContain('accept the remaining risk');
  });

  test('an exit gives no handoff, and resuming with another target still asks', () => {
    const it = blocked().work().answer('3');
    expect(it.text).not.toContain('Implement');
    expect(it.restart([target('1')]).text).toContain('May the export');
  });
});

describe('at the limit', () => {
  const stopped = (...later) =>
    atGate([[3, 'No header'], ...later], [maximum('1')])
      .answer('1')
      .work();

  test('the question has five choices, and the stop reason is saved first', () => {
    const it = stopped();
    expect(it.text.match(/^\d\. \w+/gm)).toEqual(['1. Authorize', '2. Lower', '3. Accept', '4. Exit', '5. Other']);
    expect(it.record).toContain('Stop reason: the automatic-review limit was reached');
  });

  test('accepting is recommended only for a sound plan', () => {
    expect(
      atGate([[4, 'A typo']], [maximum('1')])
        .answer('1')
        .work().text,
    ).toContain('1. Accept the current plan');
  });

  test('an exit gives no handoff, and keeps the review', () => {
    const it = stopped().choose(/^Exit/);
    expect(it.ending).toMatchObject({ ok: false, data: { stop_reason: 'exited', handoff: null } });
    expect(it.record).toMatch(/Reviews completed: 1.*Unresolved actionable comments:\n {2}- F1: No header/s);
  });

  test('accepting hands off the plan as it was reviewed, with its open comments', () => {
    const it = stopped().choose(/^Accept/);
    expect(it.plan).toBe(it.dispatches[0]);
    expect(it.ending.data).toMatchObject({
      stop_reason: 'risk-accepted',
      handoff: expect.stringContaining('F1: No header'),
    });
  });

  test.each([
    ['options', (it) => it.choose(/^Lower/).answer('1')],
    ['words', (it) => it.answer('lower the target to 2')],
    ['a flag', (it) => it.restart([target('3')])],
  ])('a target that the latest review meets, given by %s, ends with the final correction', (_, change) => {
    const it = change(stopped()).work();
    expect(it.ending.data).toMatchObject({ stop_reason: 'target-met', applied_comments: [{ id: 'F1' }] });
    expect(it.dispatches).toHaveLength(1);
  });

  test('a target that is still unmet is stated at a fresh gate, whose approval runs one review', () => {
    const it = stopped([3, 'No quoting']).answer('stop at 4/5').work();
    expect(it.text).toContain('stop at 4/5, and the automatic-review limit is 1, with 1 reviews complete');
    expect(it.answer('1').work().text).toContain('limit is reached');
    expect(it.dispatches).toHaveLength(2);
  });

  test('a batch raises the limit by its size, and waits at a fresh gate', () => {
    const it = stopped()
      .choose(/^Authorize/)
      .answer('0 more reviews');
    expect(it.text).toContain('"0" is not allowed');
    expect(it.answer('4 more reviews').work().text).toContain('limit is 5, with 1 reviews complete');
    expect(it.plan).toContain('Handle point 1');
    expect(it.dispatches).toHaveLength(1);
  });
});
