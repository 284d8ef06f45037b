import { describe, expect, test } from 'vitest';
import { model } from '../../support/reviewers.js';
import { hosting, hostingAtGate, hostingAtStart, rememberedHost } from './hosting.js';
import { question, reply } from './script.js';

const APPROVED = reply(5, 'APPROVED');
const PLAN = '# Export\n\nEnd of steps.\n';
const BLOCKER = { title: 'Rows can be lost', severity: 'blocker', why: 'Nothing flushes them.', fix: 'Flush first.' };

/** Reviews plan.md outside the consultation. */
function raise(it, ...findings) {
  const { flags } = model(it.repo, 'earlier', { verdict: 'changes', summary: 'No.', findings });
  return it.repo.json('review', 'plan.md', ...flags);
}

const listStates = async (it, name) =>
  (await it.repo.json('status', name)).findings.map(({ id, state }) => [id, state]);

describe("the plan's case", () => {
  test('a finding has one label in the handoff and the case, and is addressed there', async () => {
    const dates = reply(4, 'REVISE', ['Dates are ambiguous']).replace(/Evidence.*/s, 'Correction: Use ISO 8601.');
    const it = await hostingAtGate('--stop-at', '4');
    it.reviewer.will(reply(3, 'REVISE', ['No header row']), dates);
    await it.answer('1');
    const done = await it.work();
    expect(done.applied_comments).toMatchObject([{ id: 'F2', title: 'Dates are ambiguous', edits: [{}] }]);
    expect(await it.repo.json('status', done.plan_case)).toMatchObject({
      findings: [
        { id: 'F1', state: 'addressed' },
        { id: 'F2', title: 'Dates are ambiguous', state: 'addressed' },
      ],
    });
    expect(done).toMatchObject({ gate_open: false });
  });

  test('--plan starts from its open findings and decisions, and asks about neither twice', async () => {
    const it = hosting(APPROVED);
    it.repo.write('plan.md', PLAN);
    await raise(it, BLOCKER, { title: 'Who may export', severity: 'major', why: 'Unstated.', needs_person: true });
    await it.repo.json('decide', 'plan', 'F2', 'Only admins');
    expect((await it.consult('--plan', 'plan.md')).step.text).toMatch(/\*\*F1\*\*: Rows can be lost/);
    expect((await it.work()).step.text).toContain('Question 1: Ready to run');
    await it.answer('yes');
    expect(it.reviewer.calls()[0]).toMatch(/Handle point 1.*Who may export.*Only admins/s);
    expect(await it.answer('1')).toMatchObject({ stop_reason: 'approved', gate_open: true });
    expect(await listStates(it, 'plan')).toEqual([
      ['F1', 'addressed'],
      ['F2', 'decided'],
    ]);
    expect((await it.repo.gainsay('gate', 'plan.md')).code).toBe(0);
  });

  test('a blocker that arrives meanwhile keeps a clean review from being APPROVED', async () => {
    const it = hosting(APPROVED);
    it.repo.write('plan.md', PLAN);
    await it.consult('--plan', 'plan.md');
    await raise(it, BLOCKER);
    expect((await it.answer('1')).notices.join('\n')).toMatch(/5\/5, REVISE.*F1 was already open/s);
    await it.work();
    const done = await it.answer('2');
    expect(done).toMatchObject({ stop_reason: 'target-met', applied_comments: [{ id: 'F1' }], gate_open: false });
    expect(done.step.text).not.toContain('APPROVED');
  });

  test("the handoff names a person's rejection, and does not say APPROVED", async () => {
    const it = hosting(APPROVED);
    it.repo.write('plan.md', PLAN);
    await it.repo.json('verdict', 'plan', 'reject', 'plan.md', '--message', 'The scope is wrong for this quarter.');
    await it.consult('--plan', 'plan.md');
    const { handoff } = await it.answer('1');
    expect(handoff).toContain('The scope is wrong');
    expect(handoff).not.toContain('APPROVED');
  });

  const askedWhoMayExport = rememberedHost(async () => {
    const it = await hostingAtGate();
    it.reviewer.will(reply(3, 'BLOCKERS', ['Who may export?']));
    await it.answer('1');
    await it.work();
    return it;
  });

  test.each([
    [{}, 'decided'],
    [{ CLAUDECODE: '1' }, 'open'],
  ])("only the person's own answer settles a finding that needs one (%j)", async (env, state) => {
    const it = await askedWhoMayExport();
    const { case: name, step } = it.last;
    await it.repo.run(['answer', name, '2', '--step', step.id], { env });
    expect(await listStates(it, 'plan-add-csv-export')).toEqual([['F1', state]]);
  });

  test('accepting at the limit hands over each known correction in full, and uses none of the rounds of review', async () => {
    const it = hosting(reply(4, 'REVISE', ['No header row']));
    it.repo.write('plan.md', PLAN);
    it.repo.write('gainsay.yaml', 'policy:\n  max_rounds: 1\n');
    await it.consult('--plan', 'plan.md', '--max-reviews', '1');
    await it.answer('1');
    await it.work();
    const done = await it.answer('1');
    expect(done.handoff).toMatch(/not in the plan.*\n {2}- F1: No header row — .*silent on it.*Settle it/);
    expect(done.unapplied_comments).toMatchObject([{ id: 'F1' }]);
    expect(await raise(it, BLOCKER)).toMatchObject({ code: 1, round: 2 });
  });
});

test('--plan sends the files that a plan links, and an approval stands for the file as it is', async () => {
  const it = hosting(APPROVED);
  const plan =
    '# Export\n\nChange [rows](../src/report.js#L1), as [the API][api] says, into [a new file](new.js).\n\n`[x](../src/other.js)`\n\n[api]: my%20api.md\n';
  it.repo.commit({ 'docs/export.md': plan, 'docs/my api.md': 'THE API' });
  expect((await it.consult('--plan', 'docs/export.md')).warnings).toEqual([expect.stringContaining('new.js')]);
  expect(await it.answer('1')).toMatchObject({ code: 0, gate_open: true });
  expect(it.reviewer.calls()[0]).toMatch(/export const rows.*THE API/s);
  expect(it.reviewer.calls()[0]).not.toContain('UNLISTED');
  expect(it.repo.read('docs/export.md')).toBe(plan);
  expect((await it.repo.gainsay('gate', 'docs/export.md')).code).toBe(0);
});

describe('--save', () => {
  const save = (it, file = 'docs/csv.md') => it.run(['consult', '--resume', 'add-csv-export', '--save', file]);

  test('puts an approved plan in the repository, with working references, its case and its approval', async () => {
    const it = await hostingAtGate();
    it.reviewer.will(APPROVED);
    const { repo } = it;
    expect((await save(it)).error.code).toBe('unfinished-plan');
    repo.write(it.file('references/notes.md'), 'NOTES');
    repo.write(
      it.file('plan.md'),
      `${repo.read(it.file('plan.md'))}\nSee [notes](references/notes.md) and [rows](references/src/report.js).\n`,
    );
    await it.answer('1');
    await it.work();
    await it.answer('1');
    expect((await save(it, 'src/report.js')).error.code).toBe('usage');
    repo.write('taken.md', 'Mine');
    expect((await save(it, 'taken.md')).error.code).toBe('file-exists');

    const saved = await save(it);
    expect(saved).toMatchObject({ code: 0, plan: repo.path('docs/csv.md'), gate_open: true });
    expect(saved.step.text).toContain(`gainsay review --against ${repo.path('docs/csv.md')}`);
    expect(saved.handoff).toMatch(/^Implement the plan at .*docs\/csv\.md\n.*rating: 5\/5/s);
    expect(repo.read('docs/csv.md')).toMatch(
      /- `src\/report\.js`.*\(csv\.references\/notes\.md\).*\(\.\.\/src\/report\.js\)/s,
    );
    expect(repo.read('docs/csv.references/notes.md')).toBe('NOTES');
    expect(await repo.json('gate', 'docs/csv.md')).toMatchObject({
      code: 0,
      case: 'plan-add-csv-export',
      changed_references: [],
    });
    repo.write('src/report.js', 'changed();\n');
    expect((await repo.json('gate', 'docs/csv.md')).changed_references).toEqual(['src/report.js']);
    expect((await save(it)).code).toBe(0);
    expect((await repo.json('status', 'plan-add-csv-export')).verdicts).toHaveLength(2);
  });

  test('a plan that was not approved keeps its gate closed, and its next review continues its case', async () => {
    const it = await hostingAtGate('--stop-at', '4');
    it.reviewer.will(reply(4, 'REVISE', ['No header row']));
    await it.answer('1');
    await it.work();
    expect(await save(it)).toMatchObject({ code: 0, gate_open: false });
    const { flags } = model(it.repo, 'later', { verdict: 'approve', summary: 'Good.', findings: [] });
    expect(await it.repo.json('review', 'docs/csv.md', ...flags)).toMatchObject({
      case: 'plan-add-csv-export',
      round: 2,
    });
  });
});

test("status lists this project's consultations that are under way, under any root", async () => {
  const it = await hostingAtStart();
  await it.submit(question());
  await it.consult('Add PDF export', '--root', '../plans');
  await it.state.json('consult', 'Another project');
  await it.toGate('--slug', 'ended');
  await it.answer('exit');
  expect((await it.repo.json('status')).consultations).toMatchObject([
    { case: it.repo.path('../plans/add-pdf-export') },
    { case: 'add-csv-export', next_step: expect.stringContaining('Which separator') },
  ]);
  expect((await it.repo.gainsay('status')).stdout).toMatch(/under way:.*add-csv-export/s);
});

test('a host reads instructions and material once, and `next` shows a step whole', async () => {
  const it = await hostingAtStart();
  const first = it.last.step;
  for (const text of ['Which separator?', 'Which encoding?']) {
    await it.submit(question(text));
    await it.answer('1');
  }
  const { step } = it.last;
  expect(step).toMatchObject({ same_as: first.id, schema: first.schema });
  expect(step.text).toContain('Which encoding?');
  expect(step.text).not.toMatch(/Which separator|Add CSV export|known_knowns|Spreadsheet users/);

  const whole = (await it.run(['next', 'add-csv-export'])).step;
  expect(whole.same_as).toBeUndefined();
  expect(whole.text).toMatch(/known_knowns.*Add CSV export.*Spreadsheet users.*Which separator.*Which encoding/s);
  await it.submit(question('Which dates?'));
  await it.run(['next', 'add-csv-export']);
  expect((await it.answer('1')).step.text).toMatch(/known_knowns.*Add CSV export.*Spreadsheet users/s);
});
