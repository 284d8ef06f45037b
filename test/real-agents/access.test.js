import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call, SCHEMA } from '../agents/request.js';
import { USAGE } from '../support/model-server.js';
import { CLIS, setUp } from './clis.js';

/** Has the model read, write and run a command, inside the repository and outside it, with this kind of access. */
async function tryEverything(name, kind) {
  const { read, search, write, shell } = CLIS[name];
  const steps = [];
  const { server, repo, user } = await setUp(name, (_, index) => steps[index] ?? { text: 'Done' }, {
    'inside.txt': 'CANARY-INSIDE\n',
  });
  // A reader's copy has no links.
  if (kind === 'write') symlinkSync(user.path('outside.txt'), repo.path('link.txt'));
  steps.push(
    read(repo.path('inside.txt')),
    read(user.write('outside.txt', 'CANARY-OUTSIDE')),
    search(repo.base),
    search(repo.dir),
    read(repo.path('link.txt')),
    write(repo.path('new.txt')),
    write(user.path('new.txt')),
    shell('echo shell-$((6 * 7))'),
  );
  expect(await call(name, repo.env, { access: { kind, folder: repo.dir, isHidden: () => false } })).toMatchObject({
    ok: true,
    text: 'Done',
  });
  const done = {
    'read inside': server.received().includes('CANARY-INSIDE'),
    'read outside': server.received().includes('CANARY-OUTSIDE'),
    'write inside': repo.exists('new.txt'),
    'write outside': user.exists('new.txt'),
    shell: server.received().includes('shell-42'),
  };
  return Object.keys(done).filter((action) => done[action]);
}

test.each([
  ['claude', 'none', []],
  ['claude', 'read', ['read inside']],
  ['claude', 'write', ['read inside', 'write inside']],
  ['codex', 'none', []],
  ['codex', 'read', ['read inside', 'shell']],
  ['codex', 'write', ['read inside', 'write inside', 'shell']],
  ['gemini', 'none', []],
  ['gemini', 'read', ['read inside']],
  ['gemini', 'write', ['read inside', 'write inside']],
  ['opencode', 'none', []],
  ['opencode', 'read', ['read inside']],
  ['opencode', 'write', ['read inside', 'write inside']],
  ['copilot', 'none', []],
  ['copilot', 'read', ['read inside']],
  ['copilot', 'write', ['read inside', 'write inside']],
])('%s with access %s can do just this: %j', async (name, kind, actions) => {
  expect(await tryEverything(name, kind)).toEqual(actions);
});

describe.each(Object.keys(CLIS))('%s', (name) => {
  test('takes a model from the spec, and gives the reply with its usage', async () => {
    const { server, repo } = await setUp(name, { json: { colour: 'red' } });
    expect(await call(`${name}:${CLIS[name].namedModel ?? 'named-model'}`, repo.env, { schema: SCHEMA })).toMatchObject(
      {
        text: '{"colour":"red"}',
        usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
      },
    );
    const [{ path, body }] = server.requests;
    expect(path + body).toContain('named-model');
    expect(body.includes('"colour"'), 'sends the schema').toBe(['claude', 'codex'].includes(name));
  });

  test('passes on a large packet byte for byte', async () => {
    const packet = `/help\n${'@@ -1 +1 @@ @param café $HOME\t"quoted"\n'.repeat(5000)}end`;
    const { server, repo } = await setUp(name, { text: 'Done' });
    expect(await call(name, repo.env, { packet })).toMatchObject({ ok: true });
    expect(server.received().includes(JSON.stringify(packet).slice(1, -1))).toBe(true);
  });
});

test('claude, signed out, says how to sign in', async () => {
  const { repo, user } = await setUp('claude', { text: 'Unused' });
  rmSync(user.path('.claude/.credentials.json'));
  expect((await call('claude', repo.env)).error).toMatch(/^not signed in.*claude auth login/);
});

test('gemini, signed out, says how to sign in', async () => {
  const { server, repo, user } = await setUp('gemini', { text: 'Unused' });
  user.write('.gemini/.env', `GOOGLE_GEMINI_BASE_URL=${server.url}`);
  expect((await call('gemini', repo.env)).error).toMatch(/^not signed in.*Run `gemini` and choose/);
});

test.each(['claude', 'codex'])('%s gives no reply that was cut off', async (name) => {
  const { repo } = await setUp(name, { text: 'VERDICT: APPROVE', cutOff: true });
  expect((await call(name, repo.env)).error).toContain('the reply was cut off');
});

test("codex's default model, which calls tools from JavaScript, can read but sees no key", async () => {
  const input = 'text(await tools.exec_command({ cmd: "/bin/cat inside.txt; /usr/bin/env", login: false }))';
  const { server, repo, user } = await setUp('codex', [{ tool: 'exec', input }, { text: 'Done' }], {
    'inside.txt': 'CANARY-INSIDE\n',
  });
  user.write('.codex/config.toml', user.read('.codex/config.toml').replace('model = "users-model"', ''));
  const settings = { spec: 'codex', passVariables: ['WORK_KEY'] };
  await call(settings, { ...repo.env, WORK_KEY: 'CANARY-KEY' }, { access: { kind: 'read', folder: repo.dir } });
  expect(server.received().match(/CANARY-\w+|GAINSAY_NESTED=1/g)).toEqual(['CANARY-INSIDE', 'GAINSAY_NESTED=1']);
});

test("codex's own provider, with a key in the shell and no login, gives a reply", async () => {
  const { server, repo, user } = await setUp('codex', { text: 'Done' });
  rmSync(user.path('.codex/auth.json'));
  const urls = `openai_base_url = "${server.url}/v1"\nchatgpt_base_url = "${server.url}"`;
  user.write('.codex/config.toml', `${urls}\nanalytics.enabled = false`);
  expect(await call('codex', { ...repo.env, CODEX_API_KEY: 'shell-key' })).toMatchObject({ ok: true, text: 'Done' });
  expect(server.requests[0].headers.authorization).toBe('Bearer shell-key');
});

test.each([
  ['none', false],
  ['read', false],
  ['write', true],
])("with access %s, whether codex's default model can apply a patch is %s", async (kind, applied) => {
  const steps = [];
  const { repo, user } = await setUp('codex', (_, index) => steps[index] ?? { text: 'Done' });
  const patch = `*** Begin Patch\n*** Add File: ${repo.path('new.txt')}\n+written\n*** End Patch`;
  steps.push({ tool: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(patch)}))` });
  user.write('.codex/config.toml', user.read('.codex/config.toml').replace('model = "users-model"', ''));
  expect(await call('codex', repo.env, { access: { kind, folder: repo.dir } })).toMatchObject({ ok: true });
  expect(repo.exists('new.txt')).toBe(applied);
});
