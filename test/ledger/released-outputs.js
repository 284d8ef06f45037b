import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

const stored = (name) => fileURLToPath(new URL(`released/2/${name}`, import.meta.url));

/** Sentences for people, which a later version may reword. */
const WORDING = ['message', 'text', 'next', 'reason', 'notices', 'warnings'];

/** Restores a repository that version 0.2.0 stored, and expects each command to print what it printed then. */
export async function expectSameOutputs(repo, name) {
  repo.git('fetch', '-q', '--update-head-ok', stored(`${name}.bundle`), 'refs/*:refs/*');
  const lines = readFileSync(stored(`${name}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  for (const line of lines) {
    const { branch, args, printed } = JSON.parse(line, (key, value) => (WORDING.includes(key) ? undefined : value));
    repo.git('checkout', '-qf', branch);
    expect(await repo.json(...args), `${args.join(' ')} on ${branch}`).toMatchObject(printed);
  }
  expect(await repo.json('fsck')).toMatchObject({ code: 0, damage: [] });
}
