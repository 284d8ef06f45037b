import { existsSync, mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';
import { framed, judgement, proposal } from './fixtures.js';
import { answer, submit } from './project.js';

const PLAN =
  '# Export\n\n## Requirements\n\n- Keep exports for 30 days.\n\n## Steps\n\n1. Join the fields with commas.\n';
const COMMAS = finding('Commas break rows', { quote: 'Join the fields with commas' });
const WHO = finding('Who may export', { severity: 'question', needs_person: true, why: 'Nothing names a role.' });

const listEdits = (file = 'plan.md') => [
  { edit: 'replace', for: ['F1'], file, old: 'Join the fields', new: 'Quote the fields, and join them' },
  { edit: 'add-test', for: ['F1'], file, after: 'with commas.', text: '2. Test a note with a comma.' },
];
const REFINED = PLAN.replace('Join the fields', 'Quote the fields, and join them').concat(
  '2. Test a note with a comma.\n\n## Notes from review\n\n- Prevent (P2): Commas shift columns.\n',
);

const reviewed = remembered(async (files = { 'plan.md': PLAN }, findings = [COMMAS], ...args) => {
  const repo = repository(files);
  await repo.gainsay(
    'review',
    ...(args.length > 0 ? args : ['plan.md']),
    ...model(repo, 'a', changes(...findings)).flags,
  );
  return repo;
});

/** The plan has been refined, and the closing question waits. */
const consolidated = remembered(async () => {
  const repo = await reviewed();
  await submit(repo, await repo.json('consolidate', 'plan.md'), proposal({ edits: listEdits() }));
  return { repo };
});

const listStates = async (repo, name) => (await repo.json('status', name)).findings.map(({ state }) => state);

test('a file is backed up, edited and noted as it was saved, and its findings are answered', async () => {
  const asSaved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const repo = await reviewed({ 'plan.md': asSaved(PLAN) }, [COMMAS], 'plan.md', '--feedback', 'off');
  const done = await submit(repo, await repo.json('consolidate', 'plan.md'), proposal({ edits: listEdits() }));
  expect(done.notices.join()).toMatch(/@@ plan\.md:8 @@.*\+1\. Quote the fields.*Integrated: 0 P1, 1 P2/s);
  expect(done.notices.at(-1)).toContain('.pre-consolidation');
  expect(done.step.text).toContain('1. Have it reviewed again (Recommended)');
  expect(await answer(repo, done, '1')).toMatchObject({
    code: 0,
    outcome: 'refined',
    step: { text: expect.stringContaining('\ngainsay review plan.md\n') },
  });
  expect((await repo.gainsay('status')).stdout).toMatch(/rejected +0 open, review due/);
  expect(repo.read('plan.md')).toBe(asSaved(REFINED));
  expect(repo.read('plan.md.pre-consolidation')).toBe(asSaved(PLAN));
  expect(await listStates(repo, 'plan')).toEqual(['addressed']);
  expect((await repo.json('consolidate', 'plan.md')).error.code).toBe('no-findings');
});

test('a plan that is too long to print is named to the host, and sent whole to a model', async () => {
  const repo = await reviewed({ 'plan.md': `${PLAN}\n${'More words. '.repeat(1500)}\n` });
  const { step } = await repo.json('consolidate', 'plan.md');
  expect(step.text).toMatch(/read them yourself.*\nplan\.md\n/);
  expect(step.text).not.toContain('More words');
  const author = model(repo, 'author', proposal({ edits: listEdits() }));
  await repo.json('next', 'plan', '--author', author.spec);
  expect(author.calls()[0]).toContain('More words');
});

test('the feedback section is not shown, is kept, and may change during the run', async () => {
  const repo = await reviewed(undefined, [
    COMMAS,
    finding('No name for the file', { severity: 'minor', why: 'Unnamed.' }),
  ]);
  const first = await repo.json('consolidate', 'plan.md');
  expect(first.step.text).not.toContain('gainsay:begin');
  await repo.gainsay('respond', 'plan', 'F2', '--deferred', 'Later.');
  const findings = [judgement(), judgement({ id: 'F2', consistency: 'new-what', note: 'names' })];
  await submit(repo, first, proposal({ findings, edits: listEdits() }));
  expect(repo.read('plan.md')).toMatch(/gainsay:begin.*Integrated into the tasks.*gainsay:end/s);
  const reviewer = model(repo, 'b', approve());
  expect((await repo.gainsay('review', 'plan.md', '--blind', ...reviewer.flags)).code).toBe(0);
  expect(reviewer.calls()[0]).toContain(REFINED);
});

test('a backup is no part of a change under review, unless someone else wrote it', async () => {
  const { repo } = await consolidated();
  repo.write('app.js.pre-consolidation', 'hidden();\n');
  const { subject } = await repo.json('review', ...model(repo, 'b', approve()).flags);
  expect(subject.files).toEqual(['app.js.pre-consolidation', 'plan.md']);
});

test('of a folder, only the files that change are written and backed up', async () => {
  const files = {
    'specs/1/spec.md': '# Spec\n\n- **FR-001**: One file.\n',
    'specs/1/plan.md': '# Plan\n',
    'specs/1/tasks.md': PLAN,
  };
  const repo = await reviewed(files, [COMMAS], 'specs/1');
  const preview = await submit(
    repo,
    await repo.json('consolidate', 'specs/1', '--dry-run'),
    proposal({ edits: listEdits('specs/1/tasks.md') }),
  );
  expect(preview).toMatchObject({ outcome: 'previewed' });
  expect(repo.read('specs/1/tasks.md')).toBe(PLAN);

  expect((await repo.json('consolidate', 'specs/1')).step.text).toContain('What next?');
  expect(
    repo
      .git('status', '--porcelain')
      .trim()
      .split(/\s*\S+ specs\/1\//)
      .filter(Boolean)
      .sort(),
  ).toEqual([...['plan.md', 'plan.md.pre-consolidation', 'review.md', 'tasks.md', 'tasks.md.pre-consolidation']]);
  expect(repo.read('specs/1/plan.md')).toBe(
    '# Plan\n\n## Notes from review\n\n- Prevent (P2): Commas shift columns.\n',
  );
  const reviewer = model(repo, 'b', approve());
  expect((await repo.gainsay('review', 'specs/1', ...reviewer.flags)).stderr).not.toContain('pre-consolidation');
});

test("the user's words change only when they agree to the exact amendment", async () => {
  const repo = await reviewed();
  const amending = (days) =>
    proposal({
      edits: [{ edit: 'amend', for: ['F1'], file: 'plan.md', old: '30 days', new: `${days} days`, why: 'Disk.' }],
    });
  const asked = await submit(repo, await repo.json('consolidate', 'plan.md'), amending(3));
  expect(asked.step.text).toMatch(
    /may your own words in plan\.md be changed.*-- Keep exports for 30 days\.\n\+- Keep exports for 3 days/s,
  );
  const revising = await answer(repo, asked, '2');
  expect(revising.step).toMatchObject({ same_as: 'integrate-1', text: expect.not.stringContaining('## Steps') });
  expect((await repo.json('next', 'plan')).step.text).toMatch(/## Edits.*## Steps/s);
  expect((await submit(repo, revising, amending(3))).error.message).toContain('has refused');
  const askedAgain = await submit(repo, revising, amending(7));
  expect(repo.read('plan.md')).toContain('30 days');
  await answer(repo, askedAgain, '1');
  expect(repo.read('plan.md')).toContain('Keep exports for 7 days.');
});

describe('a finding that needs a person', () => {
  const deciding = (id) =>
    proposal({
      decisions: [{ id, why: 'It is private', unaffected: 'No step names a role' }],
      findings: [],
      edits: [],
    });

  test('that they have decided is folded in once, and not asked again', async () => {
    const repo = await reviewed(undefined, [WHO]);
    await repo.gainsay('decide', 'plan', 'F1', 'Only *admins*');
    const first = await repo.json('consolidate', 'plan.md');
    expect(first.step).toMatchObject({ id: 'integrate-1', text: expect.stringContaining('Only *admins*') });
    await answer(repo, await submit(repo, first, deciding('F1')), '2');
    expect(repo.read('plan.md')).toContain('- Decision: Who may export → Only \\*admins\\*. It is private.');
    expect(await listStates(repo, 'plan')).toEqual(['decided']);
    expect((await repo.json('consolidate', 'plan.md')).error.code).toBe('no-findings');
  });

  const asked = remembered(async () => {
    const repo = await reviewed(undefined, [WHO]);
    const framing = await repo.json('consolidate', 'plan.md');
    const { step } = await submit(repo, framing, { questions: [framed()], severities: [] });
    return { repo, step };
  });

  test.each([
    [{}, 0],
    [{ CLAUDECODE: '1' }, 1],
  ])('is asked first, and only their own answer settles it (%j)', async (env, undecided) => {
    const { repo, step } = await asked();
    expect((await answer(repo, { case: 'plan', step }, 'yes')).error.code).toBe('bad-answer');
    const { json } = await repo.run(['answer', 'plan', 'Admins', '--step', step.id, '--json'], { env });
    await submit(repo, json, deciding('Q1'));
    repo.write('plan.md', PLAN);
    const { in_the_way } = await repo.json('gate', 'plan.md');
    expect(in_the_way.filter(({ kind }) => kind === 'needs-person')).toHaveLength(undecided);
  });
});

describe('bad input', () => {
  test.each([
    ['empty', 'empty-subject'],
    ['code', 'empty-subject'],
    ['lost.md', 'file-not-found'],
    ['unreviewed.md', 'no-findings'],
  ])('%s is refused before any call', async (name, code) => {
    const repo = repository({ 'code/a.js': 'x', 'unreviewed.md': PLAN });
    mkdirSync(repo.path('empty'));
    const author = model(repo, 'author', proposal());
    expect(await repo.json('consolidate', name, '--author', author.spec)).toMatchObject({ code: 2, error: { code } });
    expect(author.wasCalled()).toBe(false);
    expect((await repo.json('status')).cases).toEqual([]);
  });

  test('an edit that does not match is refused, and a file that changed meanwhile stops calls and writes', async () => {
    const repo = await reviewed(undefined, undefined, 'plan.md', '--feedback', 'off');
    const first = await repo.json('consolidate', 'plan.md');
    const [edit, ...rest] = listEdits();
    expect(
      (await submit(repo, first, proposal({ edits: [{ ...edit, old: 'Gone' }, ...rest] }))).error.message,
    ).toContain('not in plan.md');

    repo.write('plan.md', `${PLAN}Mine.\n`);
    const author = model(repo, 'author', proposal());
    expect((await repo.json('next', 'plan', '--author', author.spec)).error.code).toBe('spec-changed');
    expect(author.wasCalled()).toBe(false);
    await repo.json('next', 'plan', '--author', 'host');
    expect((await submit(repo, first, proposal({ edits: listEdits() }))).error.code).toBe('spec-changed');
    expect(repo.read('plan.md')).toBe(`${PLAN}Mine.\n`);
    expect(existsSync(repo.path('plan.md.pre-consolidation'))).toBe(false);

    repo.write('plan.md', PLAN);
    await repo.json('next', 'plan');
    expect(repo.read('plan.md')).toBe(REFINED);
  });
});

test('the closing question is not the next step once the plan has been reviewed again', async () => {
  const { repo } = await consolidated();
  await repo.gainsay('review', 'plan.md', ...model(repo, 'b', approve()).flags);
  expect(await repo.json('status', 'plan')).toMatchObject({ unfinished_run: null, review_due: false, next: null });
});
