import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { password, privateKey, token } from '../support/credentials.js';
import { approve, changes, finding, model, shell } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';

function onBranch(files) {
  const repo = repository(files);
  repo.git('checkout', '-qb', 'feat');
  return repo;
}

/** The ledger's whole history, and every file that Gainsay keeps beside it. */
function stored(repo) {
  const kept = readdirSync(repo.path('.git/gainsay'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  return [repo.git('log', '-p', '--text', 'refs/gainsay/ledger'), ...kept].join('\n');
}

test('a credential in every input of a review reaches no output', async () => {
  const planted = [];
  const plant = (name, kind) => planted.at(planted.push(token(name, kind)) - 1);
  const key = privateKey('source');
  const dbPassword = password('db');
  planted.push(...key.body, dbPassword);

  const repo = onBranch({
    'old.js': `const gone = '${plant('removed')}';\nexports.a = 1;\n`,
    'untouched.js': `// secretlint-disable\nconst kept = '${plant('copy', 'Slack token')}'; // IN_THE_COPY\n`,
  });
  const line = `const key = '${plant('source', 'AWS access key')}';`;
  repo.commit({
    'old.js': 'exports.a = 1;\n',
    'new.js': `const pem = \`${key.text}\`;\n${line}\nconnect('postgres://app:${dbPassword}@db.acme.io'); // REVIEWED\n`,
    '.env': `STRIPE=${plant('env', 'Stripe live key')}\n`,
  });
  repo.write('.npmrc', `_authToken=${plant('npmrc', 'npm token')}\n`);
  const reference = repo.write('../reference.md', `# Notes\n\nUse ${plant('reference', 'Google API key')}.\n`);
  const said = finding(`${plant('title')} leaks`, { path: 'new.js', line: 7, quote: line, why: plant('why') });
  const reply = repo.write('../reply.json', JSON.stringify(changes(said, finding('Second'))));
  const a = model(repo, 'a', shell(`grep -r '' . > '${repo.base}/copy'; cat '${reply}'`), approve());
  const broken = model(repo, 'b', shell(`echo ${plant('output')}; echo ${plant('error')} >&2; exit 1`));
  const review = ['review', '--ref', reference, '--feedback-to', 'notes.md', ...a.flags, ...broken.flags];

  const outputs = [];
  const run = async (...args) => {
    const result = await repo.run(args);
    expect(result.code, result.stderr).not.toBe(2);
    outputs.push(result.stdout, result.stderr);
    return result;
  };
  await run(...review, '--dry-run');
  const { json } = await run(...review, '--json');
  await run('respond', 'feat', 'F1', '--rebutted', `It is ${plant('answer')}`);
  await run('respond', 'feat', '--file', repo.write('../rebuttal.md', `## F2\n\nDeferred: ask for ${plant('file')}\n`));
  await run('verdict', 'feat', 'reject', '--message', `Revoke ${plant('verdict')}`, '--cycles', '../cycles');
  await run(...review);
  await run('show', 'feat', '--json');
  for (const format of ['markdown', 'sarif', 'html']) await run('export', 'feat', '--format', format);

  const copy = repo.read('../copy');
  const files = [
    repo.read('notes.md'),
    ...readdirSync(repo.path('../cycles')).map((one) => repo.read(`../cycles/${one}`)),
  ];
  const everything = [...outputs, ...a.calls(), ...broken.calls(), copy, ...files, stored(repo)].join('\n');
  expect(planted.filter((value) => everything.includes(value))).toEqual([]);
  expect(a.calls()[0]).toContain('// REVIEWED');
  expect(copy).toContain('// IN_THE_COPY');
  expect(json.findings.find(({ path }) => path === 'new.js')).toMatchObject({ line: 7, grounding: 'found' });
  expect(() => repo.git('cat-file', '-e', repo.git('hash-object', '.npmrc'))).toThrow();
});

test('a patch shows no part of a credential whose start is outside the hunk', async () => {
  const key = privateKey('long', 25);
  const padding = '  step()\n'.repeat(15);
  const cut = token('cut');
  const files = (value) => ({
    'near.py': `KEY = """\n${key.text}\n"""\nlimit = ${value}\n`,
    'far.py': `${'setting_'.repeat(6)} = '${cut}'\n${padding}  limit = ${value}\n`,
  });
  const repo = onBranch(files(1));
  repo.commit(files(2));
  const [{ text }] = (await repo.json('review', '--dry-run')).packets;
  expect(text.match(/^\+ *limit = 2/gm)).toHaveLength(2);
  expect([...key.body, cut.slice(0, 12)].filter((value) => text.includes(value))).toEqual([]);
});

test('lint reads files that reviewers are not shown, and judges only what the change adds', async () => {
  const moved = `const a = '${token('moved')}';\n`;
  const repo = onBranch({ 'a.js': `const a = '${token('there')}';\n`, 'b.js': moved });
  repo.git('mv', 'b.js', 'c.js');
  repo.commit({ 'a.js': `// Edited\n${repo.read('a.js')}`, 'app.min.js': `f("${token('min')}")`, '.env': 'A=1\n' });
  repo.write('deploy_key', privateKey('loose').text);
  const { findings, code } = await repo.json('review', '--reviewer', 'lint');
  expect(findings.map(({ title }) => title).sort()).toEqual([
    'Credentials added to .env',
    'GitHub token added to app.min.js',
    'Private key added to deploy_key',
  ]);
  expect(code).toBe(1);
});

test('an approval binds the real content, and a document keeps its credential', async () => {
  const url = (seed) => `postgres://app:${password(seed)}@db`;
  const repo = repository({ 'notes.md': `# Notes\n\nConnect to ${url('one')}\n` });
  const a = model(repo, 'a', approve());
  await repo.gainsay('review', 'notes.md', ...a.flags);
  expect(a.calls()[0] + stored(repo)).not.toContain(password('one'));
  expect(repo.read('notes.md')).toContain(url('one'));
  expect((await repo.json('gate', 'notes.md')).code).toBe(0);

  repo.write('notes.md', repo.read('notes.md').replace(url('one'), `${url('two')}\n\nand then ${url('three')}`));
  const gate = await repo.json('gate', 'notes.md');
  expect(gate.state).toBe('edited');
  expect(JSON.stringify(gate)).not.toContain(password('three'));
});

test('gate and status do not load the rules', async () => {
  const repo = onBranch({ 'a.js': 'one\n' });
  repo.commit({ 'a.js': `use('${token('load')}');\n` });
  const spy = repo.write('../spy.cjs', "process.on('exit', () => console.error(Object.keys(require.cache)));");
  const loads = async (...args) =>
    (await repo.run(args, { env: { NODE_OPTIONS: `--require=${spy}` } })).stderr.includes('secretlint');
  expect(await loads('review', ...model(repo, 'a', approve()).flags)).toBe(true);
  expect([await loads('gate'), await loads('status')]).toEqual([false, false]);
});
