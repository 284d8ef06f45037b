import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ownerMark } from '../../src/ledger/owner.js';
import { createFile, replaceFile } from '../../src/ledger/whole-file.js';
import { repository } from '../support/sandbox.js';

test('a replaced file keeps its mode, and a link to it stays a link', () => {
  const repo = repository({ 'docs/plan.md': 'Old.\n' });
  chmodSync(repo.path('docs/plan.md'), 0o662);
  symlinkSync('docs/plan.md', repo.path('link.md'));
  replaceFile(repo.path('link.md'), 'New.\n');
  expect(repo.read('docs/plan.md')).toBe('New.\n');
  expect(statSync(repo.path('docs/plan.md')).mode & 0o777).toBe(0o662);
  expect(lstatSync(repo.path('link.md')).isSymbolicLink()).toBe(true);
});

test('a pipe gets the text, and stays a pipe', () => {
  const pipe = repository().path('pipe');
  execFileSync('mkfifo', [pipe]);
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  onTestFinished(() => closeSync(reader));
  replaceFile(pipe, 'New.\n');
  expect([readFileSync(reader, 'utf8'), lstatSync(pipe).isFIFO()]).toEqual(['New.\n', true]);
});

test('a new file never takes the place of another', () => {
  const repo = repository({ 'docs/plan.md': 'Old.\n' });
  expect(() => createFile(repo.path('docs/plan.md'), 'New.\n')).toThrow('EEXIST');
  expect([repo.read('docs/plan.md'), readdirSync(repo.path('docs'))]).toEqual(['Old.\n', ['plan.md']]);
});

test("a write clears a dead run's unfinished file, and leaves a live run's and the user's", () => {
  const repo = repository({ 'docs/.gainsay-notes.tmp': 'Mine.\n' });
  const live = `.gainsay-${ownerMark()}-00000000.tmp`;
  const dead = live.replace(/\d+/, spawnSync(process.execPath, ['-v']).pid);
  for (const name of [live, dead]) repo.write(`docs/${name}`, 'Half');
  replaceFile(repo.path('docs/plan.md'), 'New.\n');
  expect(readdirSync(repo.path('docs')).sort()).toEqual([live, '.gainsay-notes.tmp', 'plan.md']);
});
