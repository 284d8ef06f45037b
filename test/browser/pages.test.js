import { expect, test } from 'vitest';
import { changes, finding, model, shell } from '../support/reviewers.js';
import { code, LOST_DATA, PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';
import { damage, served } from '../web/served.js';
import { storyRepository } from '../web/story.js';
import { expectAccessible, expectBeside, exportPage, isInView, openEverything, useChromium } from './chromium.js';

const LONG = 600_000;
const open = useChromium();

test('every page of a realistic ledger can be read and used by keys', { timeout: LONG }, async () => {
  const repo = await storyRepository();
  const { url } = await served(repo);
  const page = await open(url);
  expect(await page.locator('.row .badge').allTextContents()).toEqual([
    'Rejected',
    'Rejected',
    'Approved',
    'Edited since review',
  ]);
  await expectAccessible(page);

  await page.keyboard.press('/');
  await page.keyboard.type('empty cart');
  await page.getByText('1 of 4 cases').waitFor();
  for (const key of ['Escape', 'j', 'Enter']) await page.keyboard.press(key);
  await page.waitForURL('**/cases/coupons');
  await expectBeside(page.locator('#F1'), page.locator('.cited').first());
  await page.evaluate(() => scrollTo(0, 0));
  for (const key of ['j', 'Enter']) await page.keyboard.press(key);
  expect(await page.locator('#F1').innerText()).toMatch(
    /proven fix.*architect.*skeptic.*Before: node check.js exit 1/s,
  );
  await openEverything(page);
  await expectAccessible(page);

  await page.goto(`${url}cases/webhook-retries`);
  expect(await page.getByRole('img', { name: /^Open/ }).getAttribute('aria-label')).toBe(
    'Open findings: 7 after round 1, 4 after round 2, 2 after round 3',
  );
  expect(await page.locator('.noted:has(#F1) .cited').innerText()).toContain('only after the commit');
  expect(await page.locator('.in-the-way li').allInnerTexts()).toEqual([
    expect.stringMatching(/^F3.*Two workers.*needs an answer/s),
    expect.stringMatching(/^F7.*needs a person's decision/s),
    expect.stringMatching(/rejected it in cycle 3/),
  ]);
  const listHeight = async () => (await page.locator('.prose > ol').boundingBox()).height;
  const closedHeight = await listHeight();
  await page.locator('#F1 > summary').click();
  expect(await listHeight()).toBe(closedHeight);
  await page.locator('.in-the-way').getByText('Two workers').click();
  await expect.poll(() => isInView(page.locator('#F3[open]'))).toBe(true);
  await page.locator('#F3').getByRole('button', { name: 'Rebutted' }).click();
  await page.locator('#F3').getByText('Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'gainsay respond webhook-retries F3 --rebutted "Why it is wrong"',
  );
  await page.keyboard.press('n');
  expect(await page.locator('#F7[open] .command').innerText()).toBe(
    'gainsay decide webhook-retries F7 "Your decision"',
  );
  await openEverything(page);
  await expectAccessible(page);
  await page.getByLabel('Waiting only').check();
  expect(await page.locator('.finding:visible').count()).toBe(2);
  await page.locator('#compare-from').selectOption('1');
  await page.getByRole('button', { name: 'Compare' }).click();
  await page.getByText('From revision 1 to 3').waitFor();
  expect(await page.locator('#compare .removed').count()).toBe(3);

  await page.getByRole('link', { name: 'Reviewers' }).click();
  expect(await page.getByRole('row', { name: /^Cost per/ }).innerText()).toMatch(/\$.*\$.*unknown/s);
  await expectAccessible(page);

  const file = await open(await exportPage(repo, 'webhook-retries'));
  await file.getByLabel('Filter findings').fill('redis');
  expect(await file.locator('#matches').innerText()).toBe('1 of 8 findings');
  await expectAccessible(file);
});

test('the page follows a round as it runs, and keeps what the reader has opened', { timeout: LONG }, async () => {
  const repo = repository({ 'plan.md': PLAN });
  const page = await open((await served(repo)).url);
  await page.getByText('No cases yet').waitFor();
  await expectAccessible(page);

  const quick = model(repo, 'quick', changes(LOST_DATA));
  const slow = model(repo, 'slow', shell(`until [ -e ${repo.base}/go ]; do sleep 0.1; done; exit 1`));
  const { done } = repo.start(['review', 'plan.md', ...quick.flags, ...slow.flags]);
  await page.getByText('Waiting for slow in round 1').waitFor();
  await page.getByRole('link', { name: 'plan' }).click();
  expect(await page.locator('.panel').innerText()).toMatch(/quick changes\s+slow no reply yet/);
  await expectAccessible(page);
  repo.write('../go', '');
  await done;
  await page.locator('#F1 > summary').click();

  await repo.gainsay('respond', 'plan', 'F1', '--addressed', 'A backup comes first');
  await page.locator('#F1 .thread').getByText('A backup comes first').waitFor();
  expect(await page.evaluate(() => document.activeElement.parentElement.id)).toBe('F1');
  damage(repo, 'verdict.recorded');
  await page.getByText('Part of the record cannot be read').waitFor();
  await expectAccessible(page);
});

test('markup in a plan, a finding, a file name or a link stays text', { timeout: LONG }, async () => {
  const markup = '"><img src=x onerror=alert(1)><script>alert(2)</script>';
  const name = '"><img src=x onerror=alert(3)>.md';
  const repo = repository({ 'gainsay.yaml': 'feedback: off\n' });
  repo.write(
    name,
    `# Plan\n\n${markup}\n\n[link](javascript:alert(4)) ![](/pixel.png)\n\n\`\`\`${markup}\n${markup}\n\`\`\`\n`,
  );
  const claim = finding(markup, { path: name, quote: markup, why: `${markup} \u202e`, fix: markup });
  const critic = model(repo, 'critic', { ...changes(claim), summary: markup, notes: [markup] });
  await repo.gainsay('review', name, '--case', 'plan', ...critic.flags);
  await repo.gainsay('review', '--case', 'change', ...critic.flags);
  await repo.gainsay('respond', 'plan', 'F1', '--addressed', markup);

  const { url } = await served(repo);
  const paths = [`?q=${encodeURIComponent('"><img')}`, 'cases/plan', 'cases/change', 'reviewers'];
  for (const opening of [
    ...paths.map((path) => () => open(url + path)),
    async () => open(await exportPage(repo, 'plan')),
  ]) {
    const page = await opening();
    expect(await page.locator('main :is(img, script, [onerror], [href^="javascript"])').count()).toBe(0);
    const text = await page.locator('main').textContent();
    expect(text).toContain(markup);
    expect(text).not.toContain('\u202e');
  }
});

test('500 findings on a diff of 5,000 lines can be reached, opened and filtered', { timeout: LONG }, async () => {
  const repo = repository({ 'README.md': 'Large.\n' });
  for (let file = 0; file < 10; file++) repo.write(`src/part${file}.js`, code(`part${file}_`, 500));
  const findings = Array.from({ length: 500 }, (_, at) => {
    const [file, line] = [Math.floor(at / 50), (at % 50) * 10];
    const more = { path: `src/part${file}.js`, line: line + 1, quote: `const part${file}_${line} =` };
    return finding(`Value ${at} is computed at load`, { ...more, why: 'Every importer pays for it, used or not.' });
  });
  const result = await repo.json('review', '--case', 'large', ...model(repo, 'critic', changes(...findings)).flags);
  expect(result.findings).toHaveLength(500);

  const page = await open(`${(await served(repo)).url}cases/large#F480`);
  expect([await page.locator('.notes .finding').count(), await page.locator('.added').count()]).toEqual([500, 5000]);
  await expect.poll(() => isInView(page.locator('#F480[open]')), { timeout: 30_000 }).toBe(true);
  await repo.gainsay('respond', 'large', 'F480', '--rebutted', 'It is cheap');
  await page.locator('#F480 .thread').getByText('It is cheap').waitFor();
  expect(await isInView(page.locator('#F480'))).toBe(true);

  await page.getByLabel('Filter findings').fill('part3_490');
  for (const key of ['Escape', 'k']) await page.keyboard.press(key);
  expect(await page.evaluate(() => document.activeElement.textContent)).toContain('Value 199 ');
  await expect.poll(() => isInView(page.locator('.finding:not([hidden])')), { timeout: 30_000 }).toBe(true);
});
