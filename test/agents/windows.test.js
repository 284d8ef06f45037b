// These run the code's Windows branches on whatever system this is. They show what it asks for, not that Windows obeys.
import { lstatSync, readlinkSync, symlinkSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { childEnvironment } from '../../src/agents/child-environment.ts';
import { linkFiles } from '../../src/agents/clis/files.ts';
import { findCli } from '../../src/agents/clis/registry.ts';
import { locateProgram } from '../../src/git/system-program.ts';
import { copyFiles, walk } from '../../src/proof/copy-files.ts';
import { listAgentEdits } from '../../src/setup/init/agent-edits.ts';
import { plainFolder } from '../support/sandbox.js';

let folder;
beforeEach(() => {
  folder = plainFolder();
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  return () => Object.defineProperty(process, 'platform', { value: platform });
});

test('a login is shared without a symbolic link, and a refresh reaches the original', async () => {
  folder.write('auth.json', 'old');
  const ours = folder.at('ours');
  await linkFiles(folder.dir, ours.dir, ['auth.json', 'absent.json']);
  ours.write('auth.json', 'new');
  expect([lstatSync(ours.path('auth.json')).isSymbolicLink(), folder.read('auth.json')]).toEqual([false, 'new']);
});

test('no program is taken from the working folder', () => {
  const git = folder.write('tools/git.exe', '');
  expect(locateProgram('git', { Path: `"${folder.path('tools')}"` })).toBe(git);
  expect(folder.exists(locateProgram('git', { Path: 'tools' }))).toBe(false);
  expect(childEnvironment({}, [])).toHaveProperty('NoDefaultCurrentDirectoryInExePath');
});

test.each([
  ['claude', String.raw`'C:\Program Files\node.exe' 'C:\it'\''s\cli.js' hook stop`],
  ['codex', String.raw`& 'C:\Program Files\node.exe' 'C:\it''s\cli.js' 'hook' 'stop'`],
  ['gemini', String.raw`& 'C:\Program Files\node.exe' 'C:\it''s\cli.js' 'hook' 'stop'`],
])("%s's hook is written for the shell that runs it", async (name, command) => {
  const launcher = [String.raw`C:\Program Files\node.exe`, String.raw`C:\it's\cli.js`];
  const edits = await listAgentEdits(findCli(name), {
    launcher,
    env: { USERPROFILE: folder.home },
    hooks: { stop: true },
  });
  expect(edits.at(-1).add(null)).toContain(JSON.stringify(command));
});

test("a throwaway copy has a linked file's content, and a junction to its own copy of a linked folder", async () => {
  const [from, to] = [folder.at('from'), folder.at('to')];
  from.write('lib/a.js', 'text');
  symlinkSync('lib', from.path('folder'));
  symlinkSync('lib/a.js', from.path('file'));
  symlinkSync('missing', from.path('broken'));
  await copyFiles(from.dir, to.dir, [...walk(from.dir, '.')]);
  expect(readlinkSync(to.path('folder'))).toBe(to.path('lib'));
  expect([lstatSync(to.path('file')).isFile(), to.read('file')]).toEqual([true, 'text']);
});
