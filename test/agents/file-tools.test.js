import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MAX_TOOL_TURNS } from '../../src/agents/api/conversation.ts';
import { createFileTools } from '../../src/agents/api/file-tools.ts';
import { isHiddenFromCopy } from '../../src/subjects/rules/left-out.ts';
import { modelServer, USAGE } from '../support/model-server.js';
import { approve } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';
import { APIS, askApi } from './apis.js';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const read = (path) => ({ tool: 'read_file', input: { path, from_line: 1 } });

function open(kind, files) {
  const repo = repository(files);
  const access = { kind, folder: repo.dir, isHidden: isHiddenFromCopy };
  const tools = createFileTools(access, repo.env);
  const run = (name, input, maxBytes = 10_000) =>
    tools.run(name, input, { maxBytes, stop: new AbortController().signal });
  return { repo, access, run };
}

describe.each(['read', 'write'])('with %s access', (kind) => {
  test('files are listed, read by line and searched, however they were saved', async () => {
    const { run } = open(kind, { 'src/a.js': '\uFEFFone\r\nTwo (a.*)\r\n', 'src-b.js': 'two', 'src/c.png': 'two\0' });
    expect(await run('list_files', { path: 'src/' })).toBe('src/a.js\nsrc/c.png');
    expect(await run('read_file', { path: './src/a.js' })).toBe('1\tone\n2\tTwo (a.*)');
    expect(await run('read_file', { path: 'src/a.js', from_line: 2 })).toBe('2\tTwo (a.*)');
    expect(await run('search_files', { text: 'two (A.*', path: 'src' })).toBe('src/a.js:2: Two (a.*)');
    expect(await run('read_file', { path: 'src/c.png' })).toBe('Error: src/c.png is not text.');
  });

  test('nothing outside the folder is reached, by .. or by an absolute path or by a link', async () => {
    const { repo, run } = open(kind, { 'a.txt': 'Inside' });
    const outside = repo.write('../outside/private.txt', 'CANARY');
    symlinkSync(outside, repo.path('file-link'));
    symlinkSync(repo.path('../outside'), repo.path('folder-link'));
    symlinkSync(repo.path('../outside/new.txt'), repo.path('dangling'));
    const paths = ['../outside/private.txt', '..\\outside\\private.txt', 'x/../../outside/private.txt', outside];
    for (const path of [...paths, 'file-link', 'folder-link/private.txt', 'folder-link/new.txt', 'dangling', 'a\0']) {
      for (const tool of ['read_file', 'write_file', 'delete_file']) {
        expect(await run(tool, { path, text: 'Changed' })).toMatch(/^Error: /);
      }
      expect(await run('search_files', { text: 'canary', path })).not.toContain('CANARY');
    }
    expect(await run('search_files', { text: 'canary' })).toBe('No line holds that text.');
    expect([readFileSync(outside, 'utf8'), repo.exists('../outside/new.txt')]).toEqual(['CANARY', false]);
  });

  test('a credential is masked, and a search cannot test a guess at it', async () => {
    const { run } = open(kind, { 'a.js': `token = '${TOKEN}'` });
    expect(await run('read_file', { path: 'a.js' })).toMatch(/token = 'MASKED-CREDENTIAL-\w{8}'$/);
    expect(await run('search_files', { text: TOKEN.slice(0, 8) })).toBe('No line holds that text.');
  });
});

test('a long file is read in pieces, and a long list is given by folder', async () => {
  const many = Object.fromEntries(Array.from({ length: 301 }, (_, index) => [`src/deep/${index}.js`, '']));
  const { run } = open('write', { ...many, 'src/a.txt': 'line\n'.repeat(100) });
  expect(await run('read_file', { path: 'src/a.txt' }, 15)).toBe(
    '1\tline\n2\tline\nThere is more. Read on with from_line 3.',
  );
  expect(await run('list_files', { path: 'src' })).toBe('src/a.txt\nsrc/deep/ (301 files)');
});

test('a reader has no tool that writes, and a bad call is explained', async () => {
  const { run } = open('read', { 'a.txt': 'Old' });
  expect(await run('write_file', { path: 'a.txt', text: 'New' })).toContain('no such tool');
  expect(await run('read_file', { file: 'a.txt' })).toMatch(/^Error: .*path/s);
});

describe('an author', () => {
  test("can neither see nor change git's files, secrets, ignored files or an agent's settings", async () => {
    const { repo, run } = open('write', { '.gitignore': 'private/\n', 'a.txt': 'Inside' });
    const existing = ['.env', 'private/notes.txt', '.npmrc', '.claude/settings.json', '.git/description'];
    for (const path of existing) repo.write(path, 'CANARY');
    for (const path of [
      ...existing,
      '.git/hooks/pre-commit',
      '.GIT/config',
      'private/new.txt',
      'sub/.git',
      '.mcp.json',
    ]) {
      expect(await run('read_file', { path })).toMatch(/^Error: /);
      expect(await run('write_file', { path, text: 'Changed' })).toBe(`Error: You may not change ${path}.`);
    }
    expect(await run('search_files', { text: 'canary' })).toBe('No line holds that text.');
    expect(await run('list_files', {})).toBe('.gitignore\na.txt');
  });

  test('creates, edits and deletes, keeping a BOM, line ends, the mode and a credential', async () => {
    const { repo, run } = open('write', { 'old.txt': 'Old' });
    repo.write('run.sh', `\uFEFFa\r\nkey=${TOKEN}\r\nb\r\n`, { mode: 0o755 });
    const [mask] = /MASKED\S+/.exec(await run('read_file', { path: 'run.sh' }));
    await run('edit_file', { path: 'run.sh', old_text: `a\nkey=${mask}`, new_text: `$&\ntoken=${mask}` });
    expect(readFileSync(repo.path('run.sh'), 'utf8')).toBe(`\uFEFF$&\r\ntoken=${TOKEN}\r\nb\r\n`);
    expect(statSync(repo.path('run.sh')).mode & 0o111).toBe(0o111);
    await run('write_file', { path: 'test/new.js', text: 'New\n' });
    await run('delete_file', { path: 'old.txt' });
    expect([await run('read_file', { path: 'test/new.js' }), repo.exists('old.txt')]).toEqual(['1\tNew', false]);
  });

  test('changes nothing if the passage is ambiguous, or the file is not UTF-8', async () => {
    const { repo, run } = open('write', { 'a.txt': 'x x' });
    repo.write('b.txt', Buffer.from('caf\xe9 x', 'latin1'));
    expect(await run('edit_file', { path: 'a.txt', old_text: 'x', new_text: 'y' })).toContain('occurs 2 times');
    expect(await run('edit_file', { path: 'b.txt', old_text: 'x', new_text: 'y' })).toContain('not UTF-8');
    expect([repo.read('a.txt'), readFileSync(repo.path('b.txt'), 'latin1')]).toEqual(['x x', 'caf\xe9 x']);
  });

  test('repeats only the request that failed, so an edit is made once', async () => {
    const { repo, access } = open('write', { 'a.txt': 'x' });
    const edit = { tool: 'edit_file', input: { path: 'a.txt', old_text: 'x', new_text: 'x!' } };
    const server = await modelServer([edit, { status: 529 }, { text: 'Done' }]);
    expect(await askApi(server, APIS.anthropic, { access }, repo.env)).toMatchObject({ ok: true, text: 'Done' });
    expect(repo.read('a.txt')).toBe('x!');
    expect(server.requests[2].body).toBe(server.requests[1].body);
  });
});

test.each(Object.values(APIS))(
  '%s is given what it asks to read, and is told of a call that is wrong',
  async (spec) => {
    const { access } = open('read', { 'a.txt': 'CANARY-FILE' });
    const server = await modelServer([read('a.txt'), { tool: 'shell', input: {} }, { text: 'Done' }]);
    const usage = { input_tokens: 3 * USAGE.input, output_tokens: 3 * USAGE.output };
    expect(await askApi(server, spec, { access })).toMatchObject({ ok: true, text: 'Done', usage });
    expect(server.requests.map(({ body }) => body.includes('CANARY-FILE'))).toEqual([false, true, true]);
    expect(server.requests[2].body).toContain('no such tool');
  },
);

describe('the bound', () => {
  const isAtLimit = ({ body }) => body.includes('No more tool calls');

  test('on turns ends with a request for the reply', async () => {
    const { access } = open('read', { 'a.txt': 'Text' });
    const server = await modelServer((request) => (isAtLimit(request) ? { text: 'Done' } : read('a.txt')));
    expect(await askApi(server, APIS.compatible, { access })).toMatchObject({ ok: true, text: 'Done' });
    expect(server.requests).toHaveLength(MAX_TOOL_TURNS + 1);
  });

  test('on bytes keeps a conversation near max_bytes, and a model that will not stop gives no reply', async () => {
    const { access } = open('read', { 'a.txt': 'A line of text\n'.repeat(5000) });
    const server = await modelServer(read('a.txt'));
    const { error } = await askApi(server, { spec: APIS.compatible, maxBytes: 20_000 }, { access });
    expect(error).toContain('went on calling tools');
    expect(server.requests).toHaveLength(3);
    expect(server.requests[2].json.messages.map(({ content }) => content).join('').length).toBeLessThan(21_000);
  });
});

test('in a review an API model reads the masked copy, and with --blind has no tools', async () => {
  const repo = repository({ 'plan.md': '# Plan\n\n1. Run `npm test`.\n', 'a.js': `CANARY-FILE ${TOKEN}` });
  repo.write('.env', 'CANARY-SECRET');
  const server = await modelServer([read('a.js'), read('.env'), read(repo.path('.env')), { json: approve() }]);
  Object.assign(repo.env, { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'made-up' });
  expect(await repo.json('review', 'plan.md', '--reviewer', APIS.anthropic)).toMatchObject({ outcome: 'approved' });
  expect(server.received()).toContain('CANARY-FILE MASKED-CREDENTIAL');
  expect(server.received()).not.toMatch(/CANARY-SECRET|ghp_/);
  await repo.json('review', 'plan.md', '--reviewer', APIS.anthropic, '--blind');
  expect([server.requests.length, server.requests.at(-1).json.tools]).toEqual([5, undefined]);
});
