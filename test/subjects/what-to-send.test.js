import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { summarizeLockPatch } from '../../src/subjects/rules/lock-summary.js';
import { chooseWhatToSend } from '../../src/subjects/rules/what-to-send.js';

const KIB = 1024;
const file = (path, length, more) => ({
  path,
  isDeleted: false,
  patch: 'x'.repeat(length),
  incomplete: null,
  generated: null,
  ...more,
});
const patchWith = (lines) => `diff --git a/l b/l\n--- a/l\n+++ b/l\n@@ -1 +1 @@\n${lines.join('\n')}\n`;
const added = (text) => text.split('\n').map((line) => `+${line}`);

function npmEntry(name, more = {}) {
  const integrity = `sha512-${createHash('sha512').update(name).digest('base64')}`;
  const resolved = `https://packages.example/${name}/-/${name}-1.2.3.tgz`;
  const entry = { version: '1.2.3', resolved, integrity, license: 'MIT', dependencies: { other: '^2.0.0' }, ...more };
  return added(JSON.stringify({ [`node_modules/${name}`]: entry }, null, 2));
}

describe('generated files', () => {
  test('get the room smallest first, and only the newly generated need a review', () => {
    const { pieces, leftOut } = chooseWhatToSend([
      file('old-large.min.js', 64 * KIB, { generated: 'at the base' }),
      file('old-small.min.js', KIB, { generated: 'at the base' }),
      file('new-large.min.js', 600 * KIB, { generated: 'in this change' }),
      file('new-middling.min.js', 100 * KIB, { generated: 'in this change' }),
    ]);
    expect(pieces.map(({ path }) => path)).toEqual(['old-small.min.js', 'new-middling.min.js']);
    expect(leftOut).toEqual([
      { path: 'old-large.min.js', reason: 'generated', needs_review: false },
      { path: 'new-large.min.js', reason: 'generated', needs_review: true },
    ]);
  });
});

test.each([
  ['logo.PNG', false, 'binary', false],
  ['run.js', false, 'not UTF-8 text', true],
  ['run', false, 'not UTF-8 text', true],
  ['run.js', true, 'not UTF-8 text', false],
])('binary content in %s (deleted: %s) is "%s", and needs a review: %s', (path, isDeleted, reason, needs) => {
  const { leftOut } = chooseWhatToSend([file(path, 0, { patch: null, isDeleted })]);
  expect(leftOut).toEqual([{ path, reason, needs_review: needs }]);
});

describe('a lock file', () => {
  const many = Array.from({ length: 500 }, (_, at) => npmEntry(`package${at}`)).flat();

  test('is summarised only if it is large and well known', () => {
    const patch = patchWith(many);
    const { pieces, leftOut } = chooseWhatToSend([
      file('web/package-lock.json', 0, { patch }),
      file('auth.lock', 0, { patch }),
      file('yarn.lock', KIB),
    ]);
    expect(pieces.map(({ title }) => title)).toEqual([
      'summary: web/package-lock.json',
      'diff: auth.lock',
      'diff: yarn.lock',
    ]);
    expect(leftOut).toEqual([{ path: 'web/package-lock.json', reason: 'lock file', needs_review: false }]);
    expect(pieces[0].text).toMatch(/packages\.example \(500\).*\nnode_modules\/package499 1\.2\.3\n/s);
    expect(pieces[0].text.length).toBeLessThan(patch.length / 8);
  });

  test.each([
    ['another host', { resolved: 'https://elsewhere.example/a/-/a-1.2.3.tgz' }, 'elsewhere.example/a/-/a-1.2.3.tgz'],
    ['another package', { resolved: 'https://packages.example/b/-/b-1.2.3.tgz' }, '/b/-/b-1.2.3.tgz'],
    ['another version', { resolved: 'https://packages.example/a/-/a-0.0.1.tgz' }, 'a-0.0.1.tgz'],
    ['a path like a checksum', { resolved: `git://h.example/sha1-${'a'.repeat(30)}/odd` }, 'aaa/odd'],
    ['a dependency on a fork', { dependencies: { other: 'github:someone/fork' } }, 'github:someone/fork'],
    ['an install script', { hasInstallScript: true }, 'hasInstallScript'],
    ['prose in a routine field', { license: 'MIT; then run(this)' }, 'run(this)'],
  ])('has %s in its summary', (_, more, shown) => {
    expect(summarizeLockPatch(patchWith([...many, ...npmEntry('a', more), ...many]))).toContain(shown);
  });

  test('names the package whose version alone changes, and shows lines of any other kind', () => {
    const bump = [' [[package]]', ' name = "serde"', '-version = "1.0.1"', '+version = "1.0.2"'];
    const summary = summarizeLockPatch(patchWith([...bump, `+checksum = "${'ab'.repeat(32)}"`, '+++ run();\r']));
    expect(summary).toMatch(/adds 3 lines and removes 1\..*:\nname = "serde" 1\.0\.2\n\+\+ run\(\);\n$/s);
  });
});
