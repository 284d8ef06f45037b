import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { PLAN } from '../support/samples.js';
import { plainFolder, repository } from '../support/sandbox.js';
import { blocksOf, inlinesOf, inProject, PAGES } from './pages.js';

const pages = Object.keys(PAGES);

function anchorsOf(page) {
  const titles = PAGES[page].filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open');
  return titles.map(({ content }) =>
    content
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function targetsOf(page) {
  return inlinesOf(page, 'link_open', 'image')
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((link) => !link.startsWith('https:'))
    .map((link) => {
      const [file, anchor] = link.split('#');
      return { path: file ? posix.join(posix.dirname(page), file) : page, anchor };
    });
}

test.each(pages)('each link in %s leads somewhere', (page) => {
  const isBroken = ({ path, anchor }) => !existsSync(inProject(path)) || (anchor && !anchorsOf(path).includes(anchor));
  expect(targetsOf(page).filter(isBroken)).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = targetsOf('README.md').map(({ path }) => path);
  expect(pages.filter((page) => !linked.includes(page))).toEqual(['README.md']);
});

test('each command, flag and npm script that the text names exists', async () => {
  const folder = plainFolder();
  const { scripts } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
  const spans = pages.flatMap((page) => inlinesOf(page, 'code_inline').map(({ content }) => content));
  const helps = {};
  for (const span of spans) {
    const [, script] = /^npm run ([\w:]+)/.exec(span) ?? [];
    if (script) expect(scripts).toHaveProperty([script]);
    const [, command] = /^gainsay ([a-z]+)/.exec(span) ?? [];
    if (!command) continue;
    helps[command] ??= (await folder.gainsay(command, '--help')).stdout;
    for (const words of [`Usage: gainsay ${command}`, ...(span.match(/--[a-z-]+/g) ?? [])])
      expect(helps[command], span).toContain(words);
  }
  expect(Object.keys(helps).length).toBeGreaterThan(10);
});

test('each example of a configuration is accepted', async () => {
  const examples = pages.flatMap((page) => blocksOf(page, 'yaml'));
  expect(examples.length).toBeGreaterThan(3);
  const repo = repository({ 'plan.md': PLAN });
  repo.git('branch', 'develop');
  repo.write('../.gainsay-signers', '');
  for (const example of examples) {
    const file = repo.write('../config.yaml', example);
    expect(await repo.json('gate', 'plan.md', '--config', file), example).toMatchObject({ state: 'never-reviewed' });
  }
});
