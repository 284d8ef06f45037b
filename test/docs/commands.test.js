import { expect, test } from 'vitest';
import { blocksOf, PAGES } from './pages.js';
import { runBlock } from './run-block.js';
import { SETTINGS } from './settings.js';

const blocks = Object.keys(PAGES).flatMap((page) => blocksOf(page, 'sh').map((_, at) => ({ page, number: at + 1 })));

test('every block of commands has a setting, or a test elsewhere', () => {
  const named = Object.entries(SETTINGS).flatMap(([page, list]) => list.map((_, at) => `${page} ${at + 1}`));
  expect(blocks.map(({ page, number }) => `${page} ${number}`).sort()).toEqual(named.sort());
});

test.each(blocks.filter(({ page, number }) => SETTINGS[page]?.[number - 1]?.codes))(
  'block $number of $page runs as it is written',
  ({ page, number }) => runBlock(page, number, SETTINGS[page][number - 1]),
);
