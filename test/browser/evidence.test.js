import { expect, test } from 'vitest';
import { SPEC_KIT, SPEC_KIT_FILES } from '../support/plan-folders.js';
import { FIXED, reproduction, reviewedDefect } from '../support/proof.js';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { code } from '../support/samples.js';
import { repository } from '../support/sandbox.js';
import { expectAccessible, expectBeside, isInView, openEverything, serveCase, useChromium } from './chromium.js';

/* Reproductions, folders and requirements. */

const open = useChromium();

test('a finding shows its reproduction, is in the way whatever its answer, and then shows its proof', async () => {
  const { repo, prove } = await reviewedDefect();
  await prove(reproduction());
  await repo.gainsay('respond', 'feat', 'F1', '--addressed', 'Trust me');
  const page = await open(await serveCase(repo, 'feat'));
  expect(await page.locator('.in-the-way li').first().innerText()).toMatch(/F1.*needs a proven fix/s);
  await page.keyboard.press('n');
  expect(await page.locator('#F1').innerText()).toMatch(
    /reproduced.*Reproduced: this fails.*node test\/sub.js exit 1.*wrong difference: 4.*gainsay prove feat F1/s,
  );
  await openEverything(page);
  await expectAccessible(page);

  repo.write('m.js', FIXED);
  await repo.gainsay('prove', 'F1');
  await page.locator('#F1').getByText('proven fix', { exact: true }).waitFor();
  expect(await page.locator('#F1 .proof').innerText()).toMatch(/^Proven.*exit 1.*Last run: node test\/sub.js exit 0/s);
  expect(await page.locator('.timeline').innerText()).toMatch(/of F1\s+reproduced.*of F1\s+passes/s);
});

test('each document of a folder is rendered, with its own findings beside it', async () => {
  const repo = repository(SPEC_KIT_FILES);
  const critic = model(
    repo,
    'critic',
    changes(
      finding('Contradicts the spec', { path: `${SPEC_KIT}/plan.md`, quote: 'after 7 days' }),
      finding('Nothing tests it', { path: `${SPEC_KIT}/tasks.md`, quote: '- [ ] T001 Write the exporter' }),
    ),
    changes(),
  );
  await repo.gainsay('review', SPEC_KIT, '--case', 'plan', ...critic.flags);
  const page = await open(await serveCase(repo, 'plan'));
  expect(await page.locator('#subject .file:has(.prose) > summary .path').allTextContents()).toEqual(
    Object.keys(SPEC_KIT_FILES).sort(),
  );
  for (const [title, words] of [
    ['Contradicts', 'after 7 days'],
    ['Nothing tests', 'T001 Write'],
  ])
    await expectBeside(page.locator('.finding', { hasText: title }), page.locator('mark', { hasText: words }));
  await expectAccessible(page);

  repo.write(`${SPEC_KIT}/plan.md`, repo.read(`${SPEC_KIT}/plan.md`).replace('7 days', '30 days'));
  await repo.gainsay('review', SPEC_KIT, '--case', 'plan', ...critic.flags);
  await page.getByText('From revision 1 to 2').waitFor();
  expect(await page.locator('#compare .path').allTextContents()).toEqual([`${SPEC_KIT}/plan.md`]);
  expect(await page.locator('#compare mark.edit').allTextContents()).toEqual(['7', '30']);
});

test("the requirements table gives each one's status, and leads to its evidence", async () => {
  const repo = repository(SPEC_KIT_FILES);
  repo.git('checkout', '-qb', 'export');
  repo.write('export.js', `${code('part', 200)}exports.write = (rows) => toCsv(rows);\nexports.DAYS = 7;\n`);
  const said = (id, status, quote = null) => ({ id, status, path: quote && 'export.js', quote, why: '' });
  const requirements = [
    said('FR-001', 'done', 'toCsv(rows)'),
    said('FR-002', 'deviates', 'DAYS = 7'),
    said('T001', 'done', 'invented()'),
    said('T002', 'later'),
  ];
  await repo.gainsay(
    'review',
    '--against',
    SPEC_KIT,
    ...model(repo, 'critic', approve({ requirements, unplanned: [] })).flags,
  );
  const page = await open(await serveCase(repo, 'export'));
  expect(await page.locator('.requirements .badge').allTextContents()).toEqual([
    'done',
    'deviates',
    'unconfirmed',
    'later',
  ]);
  expect(await page.locator('#requirements .section').innerText()).toContain('which is not approved');
  await expectAccessible(page);
  await page.locator('#requirements').getByRole('link', { name: 'export.js:201' }).click();
  await expect.poll(() => isInView(page.locator('.lines > div', { hasText: 'toCsv' }))).toBe(true);
});
