import { expect, test } from 'vitest';
import { openParts } from '../../src/mcp/parts.ts';
import { shop } from '../workflows/receive/shop.js';
import { connect } from './client.js';

const FOOTER = /\nNext: before you act on this, call `wait` with \{"job":"([^"]+)"\}\.$/;
const unwrap = (part) => part.replace(/^\(Part \d+ of \d+\)\n/, '').replace(FOOTER, '');

test.each([
  ['lines', 'A line of text.\n'.repeat(10_000)],
  ['one line of wide characters', '数😀'.repeat(30_000)],
])('a long result of %s comes whole, in parts that are short enough', (_, text) => {
  const parts = openParts();
  const seen = [parts.split(text)];
  while (FOOTER.test(seen.at(-1))) seen.push(parts.split(parts.find(FOOTER.exec(seen.at(-1))[1])));
  expect(seen.map(unwrap).join('')).toBe(text);
  for (const part of seen) expect([Buffer.byteLength(part) <= 45_000, part.isWellFormed()]).toEqual([true, true]);
});

test('an agent that follows the parts of a long task reads all of it, and is then told to submit', async () => {
  const repo = shop();
  const notes = Array.from({ length: 3000 }, (_, at) => `Note ${at} is about the cart.`);
  repo.write('notes.md', notes.join('\n'));
  const { call } = await connect(repo);
  const results = [await call('receive', { source: 'notes.md' })];
  while (results.at(-1).next.tool === 'wait') results.push(await call('wait', results.at(-1).next.args));
  expect(results.map(({ next }) => next.tool)).toEqual(['wait', 'submit']);
  expect(results.map(({ text }) => unwrap(text)).join('')).toContain(notes.join('\n'));
  expect((await call('wait', { job: 'part-2-gone' })).error).toBe('unknown-job');
});
