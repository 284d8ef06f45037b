import { expect, test } from 'vitest';
import { changes, finding, model } from '../support/reviewers.js';
import { code, LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';
import { expectAccessible, expectBeside, serveCase, top, useChromium } from './chromium.js';

/* Where a finding's card is on the screen. */

const open = useChromium();
const NO_FEEDBACK = { 'gainsay.yaml': 'feedback: off\n' };
const numbered = (count, write) => Array.from({ length: count }, (_, at) => write(at + 1)).join('\n');
const card = (page, title) => page.locator('.finding', { hasText: title });
const row = (page, text) => page.locator('#subject .lines > div', { hasText: text });

test('a card is beside its line of a code block, a table or a long paragraph, and only the quote is marked', async () => {
  const plan = [
    '# Plan',
    '- [x] Measure\n- [ ] Ship',
    `\`\`\`js\n${numbered(45, (n) => `const limit${n} = budget(${n}); // step ${n}`)}\n\`\`\``,
    `| Stage | Merchants | Days |\n| - | - | -: |\n${numbered(30, (n) => `| Stage ${n} | group ${n} of the **largest** merchants | ${n} |`)}`,
    numbered(30, (n) => `Sentence ${n} of a paragraph that its author has wrapped by hand, as many do.`),
  ].join('\n\n');
  const quotes = {
    'In code': 'limit41 = budget(41)',
    'In a table': 'group 23 of the **largest**',
    'In prose': 'Sentence 25 of',
  };
  const repo = repository({ ...NO_FEEDBACK, 'plan.md': plan });
  const findings = Object.entries(quotes).map(([title, quote]) => finding(title, { path: 'plan.md', quote }));
  await repo.gainsay('review', 'plan.md', ...model(repo, 'critic', changes(...findings)).flags);
  const page = await open(await serveCase(repo, 'plan'));

  expect((await page.locator('.prose mark').allTextContents()).join('')).toBe(
    Object.values(quotes).join('').replaceAll('*', ''),
  );
  expect(await page.locator('.prose .cited:not(mark)').count()).toBe(0);
  const words = { 'In code': 'limit41', 'In a table': 'group 23', 'In prose': 'Sentence 25' };
  const marked = (text) => page.locator('.prose mark', { hasText: text });
  for (const [title, text] of Object.entries(words)) await expectBeside(card(page, title), marked(text));
  const lefts = await page
    .locator('.finding')
    .evaluateAll((all) => all.map((one) => Math.round(one.getBoundingClientRect().x)));
  expect(new Set(lefts).size).toBe(1);
  const columns = await page
    .locator('.prose tr > :nth-child(2)')
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().x));
  expect([columns.length, new Set(columns).size]).toEqual([31, 1]);
  expect([
    await page.getByRole('checkbox', { name: 'Done' }).isChecked(),
    await page.getByRole('checkbox', { name: 'To do' }).isChecked(),
  ]).toEqual([true, false]);
  await expectAccessible(page);

  await page.setViewportSize({ width: 375, height: 900 });
  for (const [title, text] of Object.entries(words)) {
    const below = (await top(card(page, title))) - (await top(marked(text)));
    expect(Math.abs(below), title).toBeLessThan(100);
  }
});

test('in round 2, a card is at its removed line of a renamed or a deleted file, and no other file is listed', async () => {
  const repo = repository({ 'öld.js': `guard();\n${code('kept', 40)}`, 'gone.js': 'first();\naudit();\nlast();\n' });
  repo.git('checkout', '-qb', 'work');
  repo.git('rm', '-q', 'öld.js', 'gone.js');
  repo.commit({ 'new.js': code('kept', 40) });
  const critic = model(
    repo,
    'critic',
    changes(
      finding('Nothing protects it', { path: 'öld.js', line: 1, quote: 'guard();' }),
      finding('Payments go unlogged', { path: 'gone.js', line: 2 }),
      finding('A slow computation', { path: 'öld.js', quote: 'kept30 = compute' }),
    ),
    changes(),
  );
  await repo.gainsay('review', ...critic.flags);
  repo.commit({ 'new.js': `${code('kept', 40)}more();\n` });
  await repo.gainsay('review', ...critic.flags);
  const page = await open(await serveCase(repo, 'work'));

  expect(await page.locator('#subject .file > summary .path').allTextContents()).toEqual(['gone.js', 'new.js']);
  await expectBeside(card(page, 'Nothing protects it'), row(page, 'guard()'));
  await expectBeside(card(page, 'Payments go unlogged'), row(page, 'audit()'));
  await expectBeside(card(page, 'A slow computation'), row(page, 'kept30 ='));
});

test('a deleted passage is said to be gone, and neither its neighbour nor its twin is marked', async () => {
  const twin = '\n## Undo\n\nNever do this: Drop the orders table.\n';
  const repo = repository({ ...NO_FEEDBACK, 'plan.md': PLAN + twin });
  const critic = model(repo, 'critic', changes(LOST_DATA, SHARED_FILE), changes());
  await repo.gainsay('review', 'plan.md', ...critic.flags);
  repo.write(
    'plan.md',
    PLAN.replace('1. Drop the orders table.\n', '').replace('/tmp/export.csv', 'its own export file') + twin,
  );
  await repo.gainsay('review', 'plan.md', ...critic.flags);
  const page = await open(await serveCase(repo, 'plan'));

  expect(await page.locator('#findings #F1 summary').innerText()).toContain(
    'This passage is gone: Drop the orders table.',
  );
  expect(await page.locator('.prose .cited').allTextContents()).toEqual(['Write every order to its own export file.']);
  expect(await page.locator('#F2 summary').innerText()).toContain('This passage has been rewritten');
  await expectBeside(page.locator('#F2'), page.locator('.prose .cited'));
  await expectBeside(
    page.locator('#compare [data-finding=F1]'),
    page.locator('#compare .removed', { hasText: 'Drop the' }),
  );

  await page.locator('#F1 > summary').click();
  await page.getByRole('link', { name: 'See it in revision 1' }).click();
  await page.getByText('Revision 1 of 2').waitFor();
  await expectBeside(page.locator('#F1'), page.locator('.prose mark').first());
});

test('a synced clone shows the plan that it has checked out, and only if that is what was reviewed', async () => {
  const repo = repository({ 'plan.md': PLAN });
  await repo.gainsay('review', 'plan.md', ...model(repo, 'critic', changes(LOST_DATA)).flags);
  repo.commit();
  const clone = repo.at('../clone');
  repo.git('clone', '-q', repo.dir, clone.dir);
  clone.git('fetch', '-q', 'origin', 'refs/gainsay/ledger:refs/remotes/origin/gainsay-ledger');
  const page = await open(await serveCase(clone, 'plan'));
  await expectBeside(page.locator('#F1'), page.locator('.prose mark'));

  clone.write('plan.md', `${PLAN}4. Celebrate.\n`);
  await page.reload();
  expect(await page.locator('#subject').innerText()).toContain('not on this machine');
});
