import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { served } from '../web/served.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/**
 * Starts the Chromium on PATH for a file's tests, and gives the function that opens a page. A test fails if its page
 * logs an error, opens a dialog, or asks for anything but its own origin.
 */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    const paths = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
    const executablePath = paths.find(existsSync);
    if (!executablePath) throw new Error(`These tests need one of ${NAMES.join(', ')} on PATH.`);
    browser = await chromium.launch({ executablePath, args: QUIET });
  });
  afterAll(() => browser?.close());
  return async (url) => {
    const page = await browser.newPage({
      viewport: { width: 1360, height: 900 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(60_000);
    const faults = [];
    const own = url.startsWith('file:') ? url : `${new URL(url).origin}/`;
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => request.url().startsWith(own) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** In light and wide, and in dark and narrow: no serious axe-core finding, and nothing wider than the window. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ['dark', 375],
    ['light', 1360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
    expect(serious, `${page.url()} in ${colorScheme}`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBeLessThanOrEqual(width);
  }
}

/** How far below the top of the window an element starts. */
export async function top(locator) {
  return (await locator.boundingBox()).y;
}

export async function isInView(locator) {
  const y = await top(locator);
  return y >= 0 && y < locator.page().viewportSize().height;
}

/** Scrolls to a card, and checks that it starts level with `line` and to the right of it. */
export async function expectBeside(card, line) {
  await card.scrollIntoViewIfNeeded();
  const [cardBox, lineBox] = [await card.boundingBox(), await line.boundingBox()];
  expect(Math.abs(cardBox.y - lineBox.y)).toBeLessThan(20);
  expect(cardBox.x).toBeGreaterThanOrEqual(lineBox.x + lineBox.width);
}

/** Starts the server, and gives the address of a case's page. */
export async function serveCase(repo, name) {
  return `${(await served(repo)).url}cases/${name}`;
}

/** Exports a case as a page, and gives the file's address. */
export async function exportPage(repo, name, ...flags) {
  await repo.gainsay('export', name, '--format', 'html', '--output', '../page.html', ...flags);
  return pathToFileURL(repo.path('../page.html')).href;
}

export function openEverything(page) {
  return page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
  });
}
