import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { model, shell } from '../../support/reviewers.js';
import { FILES, hosting, hostingAtGate, hostingAtStart } from './hosting.js';
import { DRAFT, NO_QUESTION, question, reply } from './script.js';

const APPROVED = reply(5, 'APPROVED', [], 'A tidy plan.');

test('a whole consultation, with the host as author', async () => {
  const it = hosting(reply(3, 'REVISE', ['[P1] No header row']), APPROVED);
  const { repo, reviewer } = it;
  expect(await it.consult('Add CSV export')).toMatchObject({ code: 4, case: 'add-csv-export', step: { kind: 'task' } });
  expect((await it.submit(question())).step.text).toContain('**Question 1: Which separator');
  expect(repo.read(it.file('consultation.md'))).toContain('Ask Question 1');
  await it.answer('Tabs, please');
  expect((await it.work()).step.text).toContain('**Question 2: Ready to run');
  expect(repo.read(it.file('references/src/report.js'))).toBe(FILES['src/report.js']);

  const [saved] = readdirSync(it.file('packets'));
  const packet = repo.read(it.file(`packets/${saved}`));
  expect(packet.replace(/^<<<(?:BEGIN|END) .*\n/gm, '')).toBe(
    `${FILES['src/report.js']}\n${repo.read(it.file('plan.md'))}`,
  );
  expect(reviewer.wasCalled()).toBe(false);

  await it.answer('1');
  const done = await it.work();
  expect(done).toMatchObject({ code: 0, plan: it.file('plan.md'), rating: 5, target: 5, stop_reason: 'approved' });
  expect(done.step.text).toContain('A tidy plan.');
  expect(reviewer.calls()[0].endsWith(packet)).toBe(true);
  expect(reviewer.calls()[1]).toContain('Handle point 1.');
  expect(reviewer.calls()[1]).not.toMatch(/No header row|UNLISTED|Spreadsheet users/);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect((await repo.gainsay('gate', it.file('plan.md'))).code).toBe(0);
  expect((await it.run(['next', 'add-csv-export'])).step.text).toBe(done.step.text);

  repo.write(it.file('plan.md'), `${repo.read(it.file('plan.md'))}\nOne more thing.\n`);
  await it.run(['consult', '--resume', 'add-csv-export']);
  expect((await it.work()).step.text).toContain('**Question 3: Ready to run');
});

test("a met target is no approval in the repository's ledger", async () => {
  const it = await hostingAtGate('--stop-at', '4');
  it.reviewer.will(reply(4, 'REVISE', ['No header row']));
  const reviewed = it.repo.write('reviewed.md', it.repo.read(it.file('plan.md')));
  await it.answer('1');
  expect(await it.work()).toMatchObject({ code: 0, stop_reason: 'target-met', final_plan_reviewed: false });
  expect(await it.repo.json('status', 'plan-add-csv-export')).toMatchObject({
    verdicts: [{ verdict: 'rejected' }],
    findings: [{ title: 'No header row' }],
  });
  for (const file of [reviewed, it.file('plan.md')]) expect((await it.repo.gainsay('gate', file)).code).toBe(1);
});

test('a stale or malformed submission is refused, and changes nothing', async () => {
  const it = await hostingAtStart();
  const first = it.last.step.id;
  await it.submit(question());
  await it.answer('1');
  const before = it.repo.read(it.file('consultation.md'));
  expect(await it.run(['submit', 'add-csv-export', '-', '--step', first], JSON.stringify(NO_QUESTION))).toMatchObject({
    code: 2,
  });
  expect(await it.run(['answer', 'add-csv-export', '1', '--step', 'question-1'])).toMatchObject({ code: 2 });
  expect((await it.submit({ question: null })).error.message).toContain('notes');
  expect(it.repo.read(it.file('consultation.md'))).toBe(before);
  expect((await it.run(['next', 'add-csv-export'])).step.id).toBe('inquire-2');
});

test('a file that the host changes during a task is named, since it may only read', async () => {
  const it = await hostingAtStart();
  it.repo.write('src/report.js', 'IMPLEMENTED');
  expect((await it.submit(question())).warnings).toEqual([expect.stringMatching(/may not write: src\/report\.js$/)]);
});

describe('reviewers', () => {
  test('are told the shape of a reply and what each rating means, and have no file to read', async () => {
    const it = await hostingAtGate();
    it.reviewer.will(shell(`ls -A > "$folder/files"; echo '${APPROVED}'`));
    expect((await it.answer('1')).stop_reason).toBe('approved');
    const [request] = it.reviewer.calls();
    expect(request).toMatch(/^RATING: .*\nVERDICT: .*\nACTIONABLE COMMENTS: /m);
    expect(request.match(/(?<=^- )\d\/5(?=: \w)/gm)).toEqual(['5/5', '4/5', '3/5', '2/5', '1/5']);
    expect(it.repo.read('../models/a/files')).toBe('');
  });

  test('a failure uses none of the limit, and another reviewer can take over', async () => {
    const it = hosting(shell('echo "quota exceeded" >&2; exit 1'));
    await it.toGate('--max-reviews', '1');
    expect((await it.answer('1')).step.text).toMatch(/could not be reviewed.*quota exceeded.*0 of 1 review used/s);
    await it.run(['consult', '--resume', 'add-csv-export', ...model(it.repo, 'b', APPROVED).flags]);
    expect(await it.answer('1')).toMatchObject({ code: 0, stop_reason: 'approved' });
  });

  test('a reply that disagrees with itself is no review', async () => {
    const it = await hostingAtGate();
    it.reviewer.will(reply(5, 'APPROVED', ['No header row']));
    expect((await it.answer('1')).step.text).toContain('approves with a reservation');
  });

  test("a panel's lowest rating counts, and its failures are shown", async () => {
    const it = hosting(APPROVED);
    const others = [model(it.repo, 'b', reply(2, 'REVISE', ['No header row'])), model(it.repo, 'c', shell('exit 3'))];
    await it.toGate(...others.flatMap(({ flags }) => flags));
    expect((await it.answer('1')).notices.join('\n')).toMatch(/Review 1 of at most 5: 2\/5, REVISE.*Not counted: c/s);
  });

  test('one approval is not enough when the other of two reviewers fails', async () => {
    const it = await hostingAtGate();
    const panel = [it.reviewer.will(APPROVED), model(it.repo, 'b', shell('exit 3'))];
    await it.run(['next', 'add-csv-export', ...panel.flatMap(({ flags }) => flags)]);
    expect((await it.answer('1')).step.text).toContain('could not be reviewed');
    expect(panel.map(({ wasCalled }) => wasCalled())).toEqual([true, true]);
  });

  test('with none named, one of the configured panel is used; with none at all, that is said at the start', async () => {
    const it = hosting(APPROVED);
    expect((await it.run(['consult', 'Add CSV export'])).warnings).toEqual([expect.stringContaining('No model')]);
    const second = model(it.repo, 'b', APPROVED);
    const reviewers = { a: it.reviewer.command, b: second.command };
    it.state.write('.config/gainsay/config.yaml', JSON.stringify({ reviewers, panel: ['lint', 'a', 'b'] }));
    await it.work();
    expect(await it.answer('1')).toMatchObject({ code: 0 });
    expect(second.wasCalled()).toBe(false);
  });
});

describe('references', () => {
  test('cannot reach outside the project, or be secret, ignored, binary or missing', async () => {
    const it = await hostingAtStart();
    const { repo } = it;
    symlinkSync(it.state.write('private.txt', 'PRIVATE'), repo.path('link.txt'));
    repo.commit({ '.env': 'KEY=1', '.gitignore': 'local.txt\n', 'local.txt': 'x', 'logo.png': '\0' });
    await it.submit(NO_QUESTION);
    const causes = {
      '../home/private.txt': 'must be named',
      'link.txt': 'leads out',
      '.git/config': 'belongs to git',
      '.env': 'looks like a secret',
      'local.txt': 'ignored by git',
      'logo.png': 'binary',
      'lost.md': 'does not exist',
      src: 'is a folder',
    };
    const { error } = await it.submit({
      ...DRAFT,
      references: Object.keys(causes).map((path) => ({ path, why: 'x' })),
    });
    for (const [path, cause] of Object.entries(causes)) {
      expect(error.message.split('\n').find((line) => line.includes(`references/${path} `))).toContain(cause);
    }
    expect(readdirSync(it.file('.')).sort()).toEqual(['consultation.md', 'ledger.git']);
  });

  test('an edit to a copy after the gate is shown needs a fresh gate; a deleted plan is restored', async () => {
    const it = await hostingAtGate();
    it.reviewer.will(APPROVED);
    it.repo.write(it.file('references/src/report.js'), 'EDITED');
    rmSync(it.file('plan.md'));
    expect((await it.answer('1')).step.text).toContain('Question 2: Ready to run');
    await it.answer('1');
    expect(it.reviewer.calls()).toEqual([expect.stringContaining('EDITED')]);
    expect(it.repo.read(it.file('plan.md'))).toContain('# CSV export');
  });
});
