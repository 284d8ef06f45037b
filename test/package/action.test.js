import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

test('the Action builds with the packages that it loads, and no others', () => {
  const folder = mkdtempSync(join(tmpdir(), 'gainsay-action-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  execFileSync(process.execPath, [fileURLToPath(new URL('../../scripts/build-action.js', import.meta.url)), folder]);

  const isInstalled = (name) => existsSync(join(folder, 'node_modules', name));
  expect(['esbuild', 'typescript', 'hono', 'highlight.js', '@modelcontextprotocol/server'].filter(isInstalled)).toEqual(
    [],
  );
  // This one is loaded with `require`, on first use.
  expect(isInstalled('@secretlint/secretlint-rule-preset-recommend')).toBe(true);
  const node = (...args) => spawnSync(process.execPath, args, { cwd: join(folder, 'dist'), env: {}, encoding: 'utf8' });
  const chunks = readdirSync(join(folder, 'dist')).filter((file) => file !== 'main.js');
  const imports = chunks.map((file) => `await import('./${file}');`).join('');
  expect(node('--input-type=module', '-e', imports)).toMatchObject({ status: 0, stderr: '' });
  expect(node('main.js').stderr).toContain('RUNNER_TEMP is not set');
});
