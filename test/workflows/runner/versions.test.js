import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadDriver } from '../../../src/workflows/runner/driver.ts';

/*
 * If this fails, raise `version` in the workflow's driver and run it again, which writes a new list. Then delete the old
 * one. It reads the names of steps and the ids of options from the source, so it cannot see a change of order or meaning.
 */
const NAMES = /(?:\b(?:act|ask|choose|rule|authorTask)\(\s*|\baskClient\(state, |\b(?:name|id): )'([\w-]+)'/g;

test.each(['consult', 'consolidate', 'prove', 'receive'])(
  'the steps and options of %s are those of its version',
  async (name) => {
    const folder = new URL(`../../../src/workflows/${name}/flow/`, import.meta.url);
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'));
    const source = files.map((file) => readFileSync(new URL(file, folder), 'utf8')).join('\n');
    const names = [...new Set([...source.matchAll(NAMES)].map(([, found]) => found))].sort();
    const { version } = await loadDriver(name);
    await expect(`${names.join('\n')}\n`).toMatchFileSnapshot(`versions/${name}-${version}.txt`);
  },
);
