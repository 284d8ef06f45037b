import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { summarizeRequirements } from '../../src/core/requirement-status.js';
import { readReply } from '../../src/review/read/read-reply.js';
import { SPEC_KIT as DIR, SPEC_KIT_FILES as FILES } from '../support/plan-folders.js';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';

const CODE = 'exports.write = (rows) => toCsv(rows);\nexports.DAYS = 7;\n';
const TASKS = `${DIR}/tasks.md`;
const done = (id, quote = 'toCsv(rows)', path = 'export.js') => ({ id, status: 'done', path, quote, why: '' });
const said = (id, status, quote = null) => ({ id, status, path: quote && 'export.js', quote, why: `It is ${status}.` });
const SOUND = [done('FR-001'), said('FR-002', 'later'), done('T001'), said('T002', 'later')];
const reply = (...own) =>
  approve({ requirements: SOUND.map((one) => own.find(({ id }) => id === one.id) ?? one), unplanned: [] });
const statuses = ({ requirements }) => Object.fromEntries(requirements.map(({ id, status }) => [id, status]));
const titles = ({ findings }) => findings.map(({ title }) => title);
const tick = (repo, id) => repo.write(TASKS, repo.read(TASKS).replace(`[ ] ${id}`, `[x] ${id}`));

function onBranch(files = FILES) {
  const repo = repository(files);
  repo.git('checkout', '-qb', 'export');
  repo.write('export.js', CODE);
  return repo;
}
const against = (repo, ...models) => repo.json('review', '--against', DIR, ...models.flatMap(({ flags }) => flags));

describe('review --against', () => {
  test('lists each requirement with its evidence, keeps them in the ledger, and says if the plan is approved', async () => {
    const repo = onBranch();
    const a = model(repo, 'a', reply());
    const result = await against(repo, a);
    expect(result).toMatchObject({ code: 0, against: { paths: [DIR], approved: false }, findings: [] });
    expect(result.requirements[0]).toMatchObject({
      id: 'FR-001',
      text: 'The system MUST write one CSV file.',
      status: 'done',
      evidence: [{ reviewer: 'a', path: 'export.js', line: 1, grounded: true }],
    });
    expect(a.calls()[0]).toContain('T002 (task, not ticked): [P] Expire old files');
    expect((await repo.json('status', 'export')).rounds[0].requirements).toEqual(result.requirements);
    const { stdout } = await repo.gainsay('review', '--against', DIR, ...a.flags);
    expect(stdout).toContain(`Against ${DIR}, which is not approved: 2 later, 2 done.`);
    expect(stdout).toMatch(/FR-001 +done +The system MUST write one CSV file\. +export\.js:1/);

    await repo.gainsay('verdict', 'plan', 'approve', DIR);
    expect(await against(repo, a)).toMatchObject({ calls: 0, against: { approved: true }, warnings: [] });
    tick(repo, 'T001');
    expect(await against(repo, a)).toMatchObject({ code: 0, calls: 1, against: { approved: true } });
  });

  test('lines up the table when the plan is in Japanese', async () => {
    const repo = onBranch({ [TASKS]: '- [x] 1. 書く\n- [ ] 2. Test\n- [x] 3. Ship\n' });
    const a = model(repo, 'a', approve({ requirements: [done('1'), done('2'), said('3', 'missing')] }));
    const { stdout } = await repo.gainsay('review', '--against', DIR, ...a.flags);
    expect(stdout).toMatch(/書く {2}export\.js:1\n.*Test {2}export\.js:1/);
    expect(stdout).toContain('Task 3 is ticked but not done: Ship');
  });

  test('takes neither silence, nor an invented quote, nor the plan itself for done', async () => {
    const repo = onBranch();
    const requirements = [
      done('FR-001', 'writeCsv(all)'),
      done('FR-002', 'keep exports for 30 days', `${DIR}/spec.md`),
      done('T001', ';'),
    ];
    const a = model(repo, 'a', approve({ requirements }));
    const result = await against(repo, a);
    expect(Object.values(statuses(result))).toEqual(Array(4).fill('unconfirmed'));
    expect(result).toMatchObject({ outcome: 'inconclusive', gate_open: false });
    expect(result.reviews[0].error).toContain('FR-001, FR-002, T001, T002');

    a.will(approve({ requirements: SOUND.slice(0, 3) }), approve({ requirements: SOUND.slice(3) }));
    expect((await against(repo, a)).reviews[0].error).toMatch(/for T002$/);
    expect(await against(repo, a)).toMatchObject({ outcome: 'approved', round: 1 });
  });

  test('makes findings of a deviation, a ticked task that is not done and unplanned work, whatever the verdict', async () => {
    const repo = onBranch();
    tick(repo, 'T002');
    const a = model(repo, 'a', {
      ...reply(said('FR-002', 'deviates', 'DAYS = 7'), said('T002', 'missing')),
      verdict: 'changes',
    });
    const b = model(repo, 'b', {
      ...reply(done('FR-002'), done('T002')),
      unplanned: [finding('Adds telemetry', { severity: 'minor' })],
    });
    const result = await against(repo, a, b);
    expect(statuses(result)).toEqual({ 'FR-001': 'done', 'FR-002': 'deviates', T001: 'done', T002: 'missing' });
    expect(result.findings.map(({ title, path, line }) => [title, path, line])).toEqual([
      ['The change deviates from FR-002: The system MUST keep exports for 30 days.', 'export.js', 2],
      ['T002 is ticked but not done: [P] Expire old files', TASKS, 4],
      ['Adds telemetry', null, null],
    ]);
    expect(result.code).toBe(1);
  });

  test('raises such a finding again under its label until it is fixed or the reviewer accepts a rebuttal', async () => {
    const repo = onBranch();
    tick(repo, 'T002');
    const a = model(repo, 'a', reply());
    expect(titles(await against(repo, a))).toEqual(['T002 is ticked but not done: [P] Expire old files']);
    await repo.json('respond', 'export', 'F1', '--addressed', 'Done now');
    repo.write('export.js', `${CODE}// expires\n`);
    expect(await against(repo, a)).toMatchObject({ code: 1, findings: [{ id: 'F1', state: 'open' }] });
    await repo.json('respond', 'export', 'F1', '--rebutted', 'The bucket expires them');
    a.will({ ...reply(), earlier: [{ id: 'F1', status: 'withdrawn', why: 'Agreed' }] });
    expect(await against(repo, a)).toMatchObject({ code: 0, gate_open: true });
  });

  test('checks a new tick even if the plan is outside the change, or the tick is only in the commit', async () => {
    const ignored = onBranch({ '.gitignore': 'specs/\n' });
    for (const [path, text] of Object.entries(FILES)) ignored.write(path, text);
    const a = model(ignored, 'a', reply());
    expect((await against(ignored, a)).gate_open).toBe(true);
    tick(ignored, 'T002');
    expect((await ignored.json('gate')).changed_references).toEqual([TASKS]);
    expect(await against(ignored, a)).toMatchObject({ code: 1, gate_open: false });

    const repo = onBranch();
    tick(repo, 'T002');
    repo.commit();
    repo.write(TASKS, FILES[TASKS]);
    const result = await repo.json('review', '--commit', 'HEAD', '--against', DIR, ...model(repo, 'a', reply()).flags);
    expect(titles(result)).toEqual([expect.stringContaining('T002 is ticked')]);
  });

  test('is remembered by the case until --no-against, but not on the word of a ledger from elsewhere', async () => {
    const repo = onBranch();
    const a = model(repo, 'a', reply());
    await against(repo, a);
    tick(repo, 'T002');
    expect(titles(await repo.json('review', ...a.flags))).toEqual([expect.stringContaining('T002 is ticked')]);
    expect((await repo.json('review', '--no-against', '--dry-run', ...a.flags)).prompt).not.toContain('its plan');
    rmSync(repo.path('.git/gainsay/revisions'), { recursive: true });
    const { prompt, stderr } = await repo.json('review', '--dry-run', ...a.flags);
    expect(prompt).not.toContain('its plan');
    expect(stderr).toContain('Give --against again');
  });

  test('combines the parts of a split change, and takes the least favourable reviewer', () => {
    const answer = (status) => ({ ...said('T001', status), line: null, grounded: true });
    const review = (reviewer, part, status) => ({ reviewer, part, reading: { requirements: [answer(status)] } });
    const status = (...reviews) => {
      const panel = [
        { name: 'a', parts: [0, 1] },
        { name: 'b', parts: [0] },
      ];
      return summarizeRequirements({ panel, reviews, against: { requirements: [{ id: 'T001' }] } })[0].status;
    };
    expect(status(review('a', 0, 'missing'), review('a', 1, 'done'))).toBe('done');
    expect(status(review('a', 0, 'deviates'), review('a', 1, 'done'))).toBe('deviates');
    expect(status(review('a', 0, 'missing'))).toBe('unconfirmed');
    expect(status(review('a', 0, 'done'), review('a', 1, 'done'), review('b', 0, 'partial'))).toBe('partial');
  });

  test('does not let a silent reviewer pass a ticked task, and blames no task for a failed call', async () => {
    const repo = onBranch();
    tick(repo, 'T001');
    const a = model(repo, 'a', '');
    expect(await against(repo, a)).toMatchObject({ outcome: 'inconclusive', findings: [] });
    a.will(approve());
    expect(titles(await against(repo, a))).toEqual(['Tasks that are ticked but not confirmed: T001']);
  });

  test.each([
    ['approves', approve(), []],
    ['asks for changes', changes(finding('A typo', { severity: 'minor' })), ['--fresh']],
  ])(
    'lists the ticks that a reviewer who %s skipped in one finding, which its answers end',
    async (_, silent, again) => {
      const repo = onBranch();
      for (const id of ['T001', 'T002']) tick(repo, id);
      const a = model(repo, 'a', silent);
      const skipped = (await against(repo, a)).findings.filter(({ path }) => path === TASKS);
      expect(skipped).toMatchObject([{ why: 'No reviewer showed code that does T001, T002.' }]);
      expect((await repo.json('gate')).open).toBe(false);

      a.will(reply(done('T002')));
      const result = await repo.json('review', ...again, ...a.flags);
      const { findings } = await repo.json('status', 'export');
      expect(findings.filter(({ path }) => path === TASKS)).toMatchObject([{ state: 'addressed' }]);
      // A request for changes still has to be answered.
      expect(result.gate_open).toBe(silent.verdict === 'approve');
    },
  );

  test('closes such findings when the answers say that the work is done, but not on merely asking again', async () => {
    const repo = onBranch();
    tick(repo, 'T002');
    const a = model(repo, 'a', reply(said('FR-002', 'deviates', 'DAYS = 7'), said('T002', 'missing')));
    await against(repo, a);
    a.will(reply(done('FR-002', 'exports.DAYS'), done('T002')));
    expect((await repo.json('review', '--fresh', ...a.flags)).gate_open).toBe(false);
    repo.write('export.js', CODE.replace('7', '30'));
    expect((await against(repo, a)).gate_open).toBe(true);
  });

  test('keeps the answers of a reply that had to be restated', async () => {
    const repo = onBranch();
    const a = model(repo, 'a', `${JSON.stringify(reply())}\n\nSome log line.`, approve());
    expect(await against(repo, a)).toMatchObject({ code: 0 });
    expect(a.calls()).toHaveLength(2);
  });

  test('refuses a plan with nothing to list, a missing one and a document, before any call', async () => {
    const repo = onBranch({ ...FILES, 'prose.md': '# Plan\n\nMake it good.\n' });
    const a = model(repo, 'a', reply());
    for (const [args, code] of [
      [['--against', 'prose.md'], 'no-requirements'],
      [['--against', 'gone'], 'file-not-found'],
      [['prose.md', '--against', DIR], 'usage'],
    ]) {
      expect(await repo.json('review', ...args, ...a.flags)).toMatchObject({ code: 2, error: { code } });
    }
    expect([a.wasCalled(), repo.git('for-each-ref', 'refs/gainsay/ledger')]).toEqual([false, '']);
  });
});

test('an approval that answers for requirements when no plan was given is in doubt', () => {
  expect(readReply(JSON.stringify(reply(said('T002', 'missing')))).verdict).toBe('none');
});
