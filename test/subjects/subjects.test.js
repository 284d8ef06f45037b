import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { code, LOST_DATA, PLAN } from '../support/samples.js';
import { plainFolder, repository } from '../support/sandbox.js';

async function sent(repo, ...args) {
  const a = model(repo, 'a', approve());
  const result = await repo.json('review', ...args, ...a.flags);
  return { ...result, packet: a.calls().at(-1) };
}

function onBranch(files = { 'a.js': 'one\n' }) {
  const repo = repository(files);
  repo.git('checkout', '-qb', 'feature/export');
  return repo;
}

describe('a change', () => {
  test('is all that differs from the merge base, uncommitted and untracked work included', async () => {
    const repo = onBranch();
    for (const name of ['first', 'second']) repo.commit({ [`${name}.js`]: `${name}\n` });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'elsewhere.js': 'moved on\n' });
    repo.git('checkout', '-q', 'feature/export');
    repo.write('a.js', 'edited\n');
    repo.write('new é.js', 'untracked\n');
    const result = await sent(repo);
    expect(result).toMatchObject({ case: 'feature-export', untracked: ['new é.js'] });
    expect(result.subject.files).toEqual(['a.js', 'first.js', 'new é.js', 'second.js']);
    expect(result.stderr).toMatch(/new case.*2 commits.*base main \(\w{7}\)\nUntracked, and included: new é.js/);
    expect(result.packet).toContain('+untracked');
  });

  test('can be what is staged, one commit, or all since a ref', async () => {
    const repo = onBranch();
    repo.commit({ 'first.js': '1\n' });
    repo.commit({ 'second.js': '2\n' });
    repo.write('staged.js', '3\n');
    repo.git('add', '.');
    repo.write('loose.js', '4\n');
    const files = async (...args) => (await repo.json('review', '--dry-run', ...args)).subject.files;
    expect(await files('--staged')).toEqual(['staged.js']);
    expect(await files('--commit', 'HEAD~')).toEqual(['first.js']);
    expect((await sent(repo, '--commit', 'main')).subject.files).toEqual(['a.js']);
    expect(await files('--commit', 'HEAD', '--base', 'main')).toEqual(['first.js', 'second.js']);
    expect(await files('--base', 'HEAD~')).toEqual(['loose.js', 'second.js', 'staged.js']);
  });

  test('starts from the remote’s default branch, or from a pull request’s target', async () => {
    const origin = repository({ 'a.js': 'one\n' });
    origin.git('branch', '-m', 'stable');
    origin.git('branch', 'release');
    origin.git('clone', '-q', '.', '../clone');
    const clone = origin.at('../clone');
    clone.commit({ 'b.js': 'two\n' });
    expect((await sent(clone)).subject.base.name).toBe('origin/stable');
    const { json } = await clone.run(['review', '--dry-run', '--json'], { env: { GITHUB_BASE_REF: 'release' } });
    expect(json.subject.base.name).toBe('origin/release');
  });

  test('shows renames, deletions, modes, links, binary files and submodules', async () => {
    const repo = onBranch({
      'old.js': code('old', 30),
      'gone.js': 'gone\n',
      'run.sh': 'x\n',
      link: 'file\n',
      'z.js': '1\n',
    });
    repo.git('mv', 'old.js', 'renamed file.js');
    repo.git('rm', '-q', 'gone.js', 'link');
    symlinkSync('/nowhere', repo.path('link'));
    chmodSync(repo.path('run.sh'), 0o755);
    repo.write('logo.png', Buffer.from([137, 80, 0, 1]));
    repo.write('z.js', '2\n');
    const inner = repo.at('vendor');
    inner.git('init', '-q');
    inner.commit({ 'v.js': 'v\n' });
    repo.git('add', 'vendor');
    const { packet, stderr } = await sent(repo);
    for (const part of [
      'renamed: old.js -> renamed file.js',
      '-gone',
      'new mode 100755',
      '+/nowhere',
      'added, and not shown (binary): logo.png',
      '+Subproject commit',
    ]) {
      expect(packet).toContain(part);
    }
    expect(packet).toMatch(/diff: z\.js>>>\ndiff --git a\/z\.js/);
    expect(stderr).toContain('Left out: logo.png (binary), vendor (submodule)');
  });

  test('leaves secrets out, names them, and keeps them out of git', async () => {
    const repo = onBranch({ 'a.js': 'one\n', 'prod.env': 'OLD=1\n' });
    const key = `-----BEGIN RSA PRIVATE KEY-----\n${'CANARY'.repeat(10)}\n`;
    const hidden = {
      '.env': 'CANARY=1\n',
      'prod.env': 'CANARY=2\n',
      deploy: key,
    };
    for (const [file, text] of Object.entries({ ...hidden, '.env.example': 'SHOWN=\n' })) repo.write(file, text);
    repo.at('nested').git('init', '-q');
    const result = await sent(repo);
    expect(result.left_out.map(({ path }) => path).sort()).toEqual(Object.keys(hidden).sort());
    expect(result.stderr).toMatch(/\.env \(likely secret\).*nested\/ \(another repository\)/);
    expect(result.packet).toContain('SHOWN=');
    expect(result.packet).not.toContain('CANARY');
    for (const file of ['.env', 'prod.env'])
      expect(() => repo.git('cat-file', '-e', repo.git('hash-object', file))).toThrow();
    repo.git('gc', '-q', '--prune=now');
    repo.write('.env', 'CANARY=3\n');
    expect((await repo.json('gate')).state).toBe('edited');
  });

  test('cannot hide a file with an attribute or a header', async () => {
    const repo = onBranch({ 'a.js': 'one\n', 'b.js': 'one\n' });
    repo.commit({
      '.gitattributes': 'a.js -diff\nb.js linguist-generated\n',
      'a.js': '// @generated\nbackdoor\n',
      'b.js': 'trapdoor\n',
    });
    const { packet } = await sent(repo);
    expect(packet).toContain('+backdoor');
    expect(packet).toContain('+trapdoor');
  });

  test('grounds quotes in new lines, removed lines and other files', async () => {
    const repo = onBranch({ 'src/a.js': 'keep();\ncheckOwner(user);\n', 'b.js': 'one\ncallsA();\n' });
    repo.write('src/a.js', 'keep();\n\n  added(1,\n    2);\n');
    const cited = [
      finding('Wrong arguments', { path: 'b/src/a.js', line: 3, quote: '+  added(1, 2);' }),
      finding('Ownership goes unchecked', { path: 'a.js', quote: 'checkOwner(user);' }),
      finding('The caller breaks', { path: 'b.js', line: 2, quote: 'callsA()' }),
      finding('Imagined module', { path: 'c.js', line: 1 }),
    ];
    const { findings } = await repo.json('review', ...model(repo, 'a', changes(...cited)).flags);
    expect(findings.map(({ grounding, path, line }) => `${grounding} ${path}:${line}`)).toEqual([
      'found src/a.js:3',
      'found src/a.js:2',
      'found b.js:2',
      'missing c.js:1',
    ]);
  });

  test('continues its branch’s case until it has landed, shares no path, or --new', async () => {
    const repo = repository({ 'a.js': 'one\n' });
    const caseAfter = async (text, ...args) => {
      repo.write('a.js', text);
      return (await sent(repo, ...args)).case;
    };
    expect([await caseAfter('two\n'), await caseAfter('three\n')]).toEqual(['main', 'main']);
    repo.commit();
    expect([await caseAfter('four\n'), await caseAfter('four\n', '--new')]).toEqual(['main-2', 'main-3']);
    repo.write('b.js', 'other\n');
    expect(await caseAfter('three\n')).toBe('main-4');
  });
});

describe('it works', () => {
  test('from a subfolder and a linked worktree, on one case', async () => {
    const repo = repository({ 'docs/plan.md': PLAN });
    repo.git('worktree', 'add', '-q', '--detach', '../linked');
    expect(await sent(repo.at('docs'), 'plan.md')).toMatchObject({ case: 'docs-plan', new_case: true });
    expect(await sent(repo.at('../linked'), 'docs/plan.md')).toMatchObject({ case: 'docs-plan', calls: 0 });
  });

  test('on a detached HEAD', async () => {
    const repo = repository({ 'a.js': 'one\n' });
    repo.git('checkout', '-q', '--detach');
    repo.commit({ 'a.js': 'two\n' });
    expect(await sent(repo)).toMatchObject({ case: 'detached', outcome: 'approved' });
  });

  test('in a repository with no commits and no identity', async () => {
    const repo = repository();
    repo.write('a.js', 'one\n');
    expect(await sent(repo)).toMatchObject({ outcome: 'approved', gate_open: true });
    expect(repo.exists('.git/index')).toBe(false);
  });

  test('outside any repository, where two files of one name are two cases', async () => {
    const [one, two] = [plainFolder()].flatMap((folder) => [folder, folder.at('../other')]);
    one.write('plan.md', PLAN);
    two.write('plan.md', '# Another\n');
    expect([(await sent(one, 'plan.md')).case, (await sent(two, 'plan.md')).case]).toEqual(['plan', 'plan-2']);
    expect((await one.json('gate', 'plan.md')).open).toBe(true);
    expect(one.exists('.git')).toBe(false);
  });

  test('the same with a byte order mark and CRLF', async () => {
    const results = [];
    for (const text of [PLAN, `\uFEFF${PLAN.replaceAll('\n', '\r\n')}`]) {
      const repo = repository({ 'plan.md': text });
      const { findings, subject } = await repo.json(
        'review',
        'plan.md',
        '--reviewer',
        'lint',
        ...model(repo, 'a', changes(LOST_DATA)).flags,
      );
      results.push({ findings, subject });
    }
    expect(results[1]).toEqual(results[0]);
    expect(results[0].findings).toMatchObject([{ grounding: 'found', line: 3 }]);
  });
});
