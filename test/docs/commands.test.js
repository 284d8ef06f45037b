import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, inject, onTestFinished, test } from 'vitest';
import { blocksOf, PAGES } from './pages.js';
import { SETTINGS } from './settings.js';

/** Runs one line in a shell, as a reader would. A server counts as done once it has printed its address. */
async function typed(repo, line) {
  const child = spawn('bash', ['-c', `exec ${line}`], { cwd: repo.dir, env: repo.env, stdio: 'pipe' });
  onTestFinished(() => child.kill());
  child.stdin.end();
  if (line.startsWith('gainsay ui')) {
    const output = String(await once(child.stdout, 'data'));
    return { code: output.includes('http://127.0.0.1:') ? 0 : 2, output };
  }
  const [[code], ...streams] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { code, output: streams.join('') };
}

const blocks = Object.keys(PAGES).flatMap((page) =>
  blocksOf(page, 'sh').map((block, at) => ({ page, number: at + 1, lines: block.trim().split('\n') })),
);

test('every block of commands has a setting, or a test elsewhere', () => {
  const named = Object.entries(SETTINGS).flatMap(([page, list]) => list.map((_, at) => `${page} ${at + 1}`));
  expect(blocks.map(({ page, number }) => `${page} ${number}`).sort()).toEqual(named.sort());
});

test.each(blocks.filter(({ page, number }) => SETTINGS[page]?.[number - 1]?.codes))(
  'block $number of $page runs as it is written',
  async ({ page, number, lines }) => {
    const { setUp, codes, between } = SETTINGS[page][number - 1];
    const repo = await setUp();
    repo.write(`${repo.bin}/gainsay`, `#!/bin/sh\nexec node '${inject('dist')}/cli.js' "$@"\n`, { mode: 0o755 });
    expect(lines).toHaveLength(codes.length);
    for (const [at, line] of lines.entries()) {
      between?.(repo, line);
      const { code, output } = await typed(repo, line);
      expect(code, `${line}\n${output}`).toBe(codes[at]);
    }
  },
);
