import { expect, test } from 'vitest';
import { approve, changes, finding, model, shell } from '../support/reviewers.js';
import { code, LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';
import { served } from '../web/served.js';
import { expectAccessible, expectBeside, exportPage, isInView, serveCase, top, useChromium } from './chromium.js';

/* The page as rounds arrive, and as the reader moves through it. */

const open = useChromium();
const SETTINGS = { 'gainsay.yaml': 'feedback: off\npolicy:\n  max_rounds: 9\n' };
const file = (page, path) => page.locator('#subject .file', { has: page.locator('.path', { hasText: path }) });
const listEdits = (page) =>
  page
    .locator('#compare :is(.added, .removed)')
    .evaluateAll((rows) => rows.map((row) => row.textContent.replace(/^\d+/, '')));
const afterFrames = (page, count = 20) =>
  page.evaluate(async (frames) => {
    for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
  }, count);

test('the view stays when a round adds files that sort earlier', async () => {
  const repo = repository(SETTINGS);
  repo.git('checkout', '-qb', 'work');
  repo.commit({ 'm.js': code('m', 200), 'z.js': code('z', 300) });
  const critic = model(repo, 'critic', changes(finding('Slow', { path: 'z.js', quote: 'z150 = compute' })));
  await repo.gainsay('review', ...critic.flags);
  const page = await open(await serveCase(repo, 'work'));
  await file(page, 'm.js').locator('> summary').click();
  await page.keyboard.press('n');
  await afterFrames(page);
  const before = await top(page.locator('#F1[open]'));

  repo.commit({ 'a.js': code('a', 500), 'b.js': code('b', 400) });
  await repo.gainsay('review', ...critic.flags);
  await page.locator('.timeline .round').nth(1).getByText('critic').waitFor();
  await page.locator('.heading').getByText('Rejected').waitFor();
  await afterFrames(page);
  expect(Math.abs((await top(page.locator('#F1[open]'))) - before)).toBeLessThan(3);
  expect(await page.locator('#subject .file:not([open]) .path').allTextContents()).toEqual(['m.js']);
});

test.each(['SIGINT', 'SIGKILL'])(
  'a round that gets %s is interrupted, and the command shown resumes it',
  async (signal) => {
    const repo = repository({ 'plan.md': PLAN });
    const quick = model(repo, 'quick', approve());
    const slow = model(
      repo,
      'slow',
      shell(`until [ -e ${repo.base}/go ] || [ ! -d ${repo.base} ]; do sleep 0.1; done`),
      approve(),
    );
    const { child, done } = repo.start(['review', 'plan.md', ...quick.flags, ...slow.flags]);
    const page = await open((await served(repo)).url);
    await page.getByText('Waiting for slow in round 1').waitFor();
    await page.getByRole('link', { name: 'plan' }).click();
    expect(await page.locator('.heading .badge').innerText()).toBe('In review');

    child.kill(signal);
    await page.locator('.heading').getByText('Interrupted').waitFor();
    repo.write('../go', '');
    await done;
    const command = page.locator('.standing .command');
    expect(await isInView(command)).toBe(true);
    expect(await command.innerText()).toBe(
      `gainsay review plan.md --reviewer '${quick.spec}' --reviewer '${slow.spec}'`,
    );
    await repo.gainsay('review', 'plan.md', ...quick.flags, ...slow.flags);
    await page.locator('.heading').getByText('Approved').waitFor();
    expect([quick.calls().length, await page.locator('.timeline .round').count()]).toEqual([1, 1]);
  },
);

test("after a rebase, Compare shows the author's edit and none of upstream's", async () => {
  const base = code('base', 30);
  const repo = repository({ ...SETTINGS, 'a.js': base, 'b.js': base });
  repo.git('checkout', '-qb', 'work');
  repo.commit({ 'a.js': `${base}mine(1);\n`, 'b.js': `${base}also();\n` });
  const critic = model(repo, 'critic', changes(finding('Wrong count', { path: 'a.js', quote: 'mine(1);' })));
  await repo.gainsay('review', ...critic.flags);
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'a.js': `upstream();\n${base}`, 'b.js': `upstream();\n${base}` });
  repo.git('checkout', '-q', 'work');
  repo.git('rebase', '-q', 'main');
  repo.commit({ 'a.js': `upstream();\n${base}mine(2);\n` });
  await repo.gainsay('review', ...critic.flags);

  const page = await open(await serveCase(repo, 'work'));
  expect(await listEdits(page)).toEqual(['−mine(1);', '+mine(2);']);
  expect(await page.locator('#compare .path').allTextContents()).toEqual(['a.js']);
  await expectBeside(page.locator('#compare .finding-link'), page.locator('#compare .removed'));
});

test('after A, B and A again, Compare and its pickers follow the round that arrives', async () => {
  const repo = repository({ ...SETTINGS, 'plan.md': PLAN });
  const critic = model(repo, 'critic', changes(LOST_DATA));
  const review = (text) => repo.write('plan.md', text) && repo.gainsay('review', 'plan.md', ...critic.flags);
  await review(PLAN);
  await review(`${PLAN}4. Celebrate.\n`);
  const page = await open(await serveCase(repo, 'plan'));
  expect(await listEdits(page)).toEqual(['+4. Celebrate.']);

  await review(PLAN);
  await page.getByText('From revision 2 to 3').waitFor();
  expect(await listEdits(page)).toEqual(['−4. Celebrate.']);
  expect([await page.locator('#compare-from').inputValue(), await page.locator('#compare-to').inputValue()]).toEqual([
    '2',
    '3',
  ]);
});

test('Back keeps the filter, and j brings each card of a long file into view', async () => {
  const repo = repository(SETTINGS);
  repo.write('long.js', code('value', 6000).replaceAll("');", `'); // ${'a comment that wraps '.repeat(5)}`));
  const cites = [10, 3000, 5990].map((line, at) =>
    finding(['Leaks', 'Races', 'Hangs'][at], { path: 'long.js', quote: `value${line} =` }),
  );
  await repo.gainsay('review', '--case', 'long', ...model(repo, 'critic', changes(...cites)).flags);
  await repo.gainsay('respond', 'long', 'F1', '--rebutted', 'It is freed');
  const page = await open(await serveCase(repo, 'long'));
  await page.getByLabel('Waiting only').check();
  await page.getByRole('link', { name: 'Reviewers' }).click();
  await page.goBack();
  await page.getByText('2 of 3 findings').waitFor();
  expect([await page.getByLabel('Waiting only').isChecked(), await page.locator('#F1').isHidden()]).toEqual([
    true,
    true,
  ]);

  for (const [key, id] of [
    ['j', 'F2'],
    ['j', 'F3'],
    ['k', 'F2'],
  ]) {
    await page.keyboard.press(key);
    await afterFrames(page);
    expect([
      await page.evaluate(() => document.activeElement.parentElement.id),
      await isInView(page.locator(`#${id}`)),
    ]).toEqual([id, true]);
  }
});

test('a small file after a huge one is shown, and the huge one can be opened whole', { timeout: 300_000 }, async () => {
  const repo = repository(SETTINGS);
  repo.write('huge.txt', Array.from({ length: 21_000 }, (_, at) => `row ${at + 1}\n`).join(''));
  repo.write('small.js', code('small', 30));
  await repo.gainsay('review', '--case', 'sizes', ...model(repo, 'critic', approve()).flags);
  const page = await open(await serveCase(repo, 'sizes'));
  const expectLastRow = async (path, text) => {
    const last = page.locator(`details.file:has(> summary :text-is("${path}")) .stretch:last-child .added:last-child`);
    await last.scrollIntoViewIfNeeded();
    expect(await last.textContent()).toContain(text);
  };
  await expectLastRow('small.js', 'small29');
  await page.locator('.gap a').click();
  await page.waitForURL(/whole=huge/);
  await expectLastRow('huge.txt', 'row 21000');
});

test('an export opens each of its revisions under its own verdict, and so does one of round 1', async () => {
  const repo = repository({ ...SETTINGS, 'plan.md': PLAN });
  const critic = model(
    repo,
    'critic',
    changes(LOST_DATA),
    changes(SHARED_FILE),
    approve({ earlier: ['F1', 'F2'].map((id) => ({ id, status: 'fixed', why: '' })) }),
  );
  for (const step of ['First', 'Second', 'Third']) {
    repo.write('plan.md', `${PLAN}4. ${step} draft.\n`);
    if (step === 'Third')
      for (const id of ['F1', 'F2']) await repo.gainsay('respond', 'plan', id, '--addressed', 'Done');
    await repo.gainsay('review', 'plan.md', ...critic.flags);
  }
  const read = async (page) => [
    await page.locator('.heading .badge').innerText(),
    /(\w+) draft/.exec(await page.locator('.prose').innerText())[1],
  ];
  const page = await open(await exportPage(repo, 'plan'));
  expect(await read(page)).toEqual(['Approved', 'Third']);
  for (const [number, expected] of [
    [1, ['Rejected', 'First']],
    [2, ['Rejected', 'Second']],
    [3, ['Approved', 'Third']],
  ]) {
    await page.getByRole('link', { name: `Revision ${number}`, exact: true }).click();
    await page.getByText(`Revision ${number} of 3`).waitFor();
    expect(await read(page)).toEqual(expected);
    await expectBeside(page.locator('#F1'), page.locator('.prose mark').first());
    if (number === 1) await expectAccessible(page);
  }

  const first = await open(await exportPage(repo, 'plan', '--round', '1'));
  expect(await read(first)).toEqual(['Rejected', 'First']);
  expect(await first.locator('.finding .badge').allTextContents()).toEqual(['open']);
});
