// Stand-ins show what each CLI is given and how its output is read. test/real-agents shows what the real ones do.
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { escapeFileMentions } from '../../src/agents/clis/gemini/mentions.ts';
import { plainFolder } from '../support/sandbox.js';
import { call } from './request.js';

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const said = (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } });
const claudeResult = (fields) => lines({ type: 'result', subtype: 'success', is_error: false, ...fields });

/** Installs a CLI that prints `stdout` and `stderr`, and records each run with the settings that it was given. */
function install(name, { stdout = '', laterStdout = stdout, stderr = '', code = 0, loggedIn = true } = {}) {
  const folder = plainFolder();
  const script = `#!/usr/bin/env node
    const fs = require('fs'), { env, argv } = process, args = argv.slice(2);
    if (args.includes('auth')) return console.log('{"loggedIn": ${loggedIn}}');
    const file = env.CODEX_HOME ? env.CODEX_HOME + '/config.toml'
      : env.GEMINI_CLI_HOME ? env.GEMINI_CLI_HOME + '/.gemini/settings.json' : args[args.indexOf('--settings') + 1];
    const run = { args, env, settings: fs.readFileSync(file, 'utf8'), input: fs.readFileSync(0, 'utf8') };
    const isFirst = !fs.existsSync(${JSON.stringify(folder.path('runs'))});
    fs.appendFileSync(${JSON.stringify(folder.path('runs'))}, JSON.stringify(run) + '\\n');
    process.stdout.write(isFirst ? ${JSON.stringify(stdout)} : ${JSON.stringify(laterStdout)});
    process.stderr.write(${JSON.stringify(stderr)});
    process.exitCode = ${code};`;
  folder.write(`${folder.bin}/${name}`, script, { mode: 0o755 });
  const runs = () => folder.read('runs').trim().split('\n').map(JSON.parse);
  return {
    ...folder,
    user: folder.at(folder.home),
    runs,
    ask: (env, request) => call(name, { ...folder.env, ...env }, request),
    async given(env) {
      await call(name, { ...folder.env, ...env });
      return runs().at(-1);
    },
  };
}

describe.each([
  ['claude', '.claude/settings.json', '{\n"model": "mine",\n}\n'],
  ['codex', '.codex/config.toml', '# Mine\nmodel = "mine"\n'],
  ['gemini', '.gemini/settings.json', '// Mine\n{ "model": { "name": "mine" } }\n'],
])('%s', (name, file, content) => {
  test('gets the packet on stdin, and no variable outside its allow-list', async () => {
    const others = { GITHUB_TOKEN: 'a', AWS_PROFILE: 'b', CLAUDE_CODE_SIMPLE: '1', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    const { env, input } = await install(name).given(others);
    expect(input).toMatch(/\nThe packet\.$/);
    expect(env.GAINSAY_NESTED).toBe('1');
    expect(Object.keys(others).filter((variable) => variable in env)).toEqual([]);
  });

  test("gets the user's model, from settings saved with a BOM and CRLF", async () => {
    const cli = install(name);
    cli.user.write(file, `\uFEFF${content.replaceAll('\n', '\r\n')}`);
    const { args, settings } = await cli.given();
    expect(args + settings).toContain('mine');
  });

  test('is not started if its settings are damaged, and the error does not quote them', async () => {
    const cli = install(name);
    const path = cli.user.write(file, '{ private words');
    expect((await cli.ask()).error).toBe(`${path} has a syntax error. Correct that file.`);
    expect(cli.exists('runs')).toBe(false);
  });

  test('gives no reply if its output is not what we know', async () => {
    const { error } = await install(name, { stdout: 'APPROVE', stderr: 'unknown option', code: 2 }).ask();
    expect(error).toBe(
      `${name} exited with code 2 and gave no reply. unknown option. Check that ${name} runs by itself and is up to date.`,
    );
  });
});

describe('claude', () => {
  const key = { ANTHROPIC_API_KEY: 'key' };

  test.each([
    ['is dropped if there is a login', true, {}, undefined],
    ['is used if there is none', false, {}, 'key'],
    ['goes to a gateway, in place of the login', true, { ANTHROPIC_BASE_URL: 'https://gateway.invalid' }, 'key'],
  ])('a key in the shell %s', async (_, loggedIn, env, expected) => {
    expect((await install('claude', { loggedIn }).given({ ...key, ...env })).env.ANTHROPIC_API_KEY).toBe(expected);
  });

  test('a key that the user passes on purpose wins over the login', async () => {
    const cli = install('claude');
    await call({ spec: 'claude', passVariables: ['ANTHROPIC_API_KEY'] }, { ...cli.env, ...key });
    expect(cli.runs()[0].env).toMatchObject(key);
  });

  test("the user's provider is kept, and their hooks and permissions are not", async () => {
    const cli = install('claude');
    const env = { CLAUDE_CODE_USE_BEDROCK: 1, OTHER: 'x' };
    cli.user.write('.claude/settings.json', JSON.stringify({ env, apiKeyHelper: 'get', hooks: {}, permissions: {} }));
    const given = await cli.given({ AWS_PROFILE: 'work' });
    expect(JSON.parse(given.settings)).toEqual({ apiKeyHelper: 'get' });
    expect(given.env).toMatchObject({ CLAUDE_CODE_USE_BEDROCK: '1', AWS_PROFILE: 'work' });
    expect(given.env).not.toHaveProperty('OTHER');
  });

  test('cached tokens count as input, and a reply at the token limit is cut off', async () => {
    const usage = { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens: 4 };
    const stdout = `Using node 20\n${claudeResult({ result: 'Ha', stop_reason: 'max_tokens', usage, total_cost_usd: 0.5 })}`;
    expect(await install('claude', { stdout }).ask()).toEqual({
      ...{ ok: true, text: 'Ha', cutOff: true },
      usage: { input_tokens: 321, output_tokens: 4, cost_usd: 0.5 },
    });
  });

  test.each([
    ['read', 2],
    ['write', 1],
  ])('with %s access, a run that fails from an overload is made %i times, and each is paid for', async (kind, runs) => {
    const stdout = claudeResult({ is_error: true, api_error_status: 529, result: 'Overloaded', total_cost_usd: 1 });
    const cli = install('claude', { stdout, laterStdout: claudeResult({ result: 'Done', total_cost_usd: 1 }) });
    const result = await cli.ask({}, { access: { kind, folder: cli.dir } });
    expect(result).toMatchObject({ ok: runs > 1, usage: { cost_usd: runs } });
    expect(cli.runs()).toHaveLength(runs);
  });
});

describe('codex', () => {
  test("the user's provider and its key are kept, and their tools are not", async () => {
    const cli = install('codex');
    cli.user.write(
      'elsewhere/config.toml',
      `model_provider = "work"
       notify = ["beep"]
       mcp_servers.tools = { command = "serve" }
       model_providers.work = { base_url = "https://gateway.invalid", env_key = "WORK_KEY" }`,
    );
    const { settings, env } = await cli.given({ CODEX_HOME: cli.user.path('elsewhere'), WORK_KEY: 'key' });
    expect(parse(settings).model_providers.work.base_url).toBe('https://gateway.invalid');
    expect(settings).not.toMatch(/beep|serve/);
    expect(env.WORK_KEY).toBe('key');
  });

  test('a key in the shell is used only if there is no login', async () => {
    const cli = install('codex');
    expect((await cli.given({ CODEX_API_KEY: 'key' })).env.CODEX_API_KEY).toBe('key');
    cli.user.write('.codex/auth.json', '{}');
    expect((await cli.given({ CODEX_API_KEY: 'key' })).env).not.toHaveProperty('CODEX_API_KEY');
  });

  test.each([
    ['cli_auth_credentials_store = "keyring"', 'Set cli_auth_credentials_store = "file"'],
    ['profile = "work"', 'a bad value for "profile"'],
  ])('%s cannot be honoured, so nothing is sent', async (setting, advice) => {
    const cli = install('codex');
    cli.user.write('.codex/config.toml', setting);
    expect((await cli.ask()).error).toContain(advice);
    expect(cli.exists('runs')).toBe(false);
  });

  test('the reply is the last message, and warnings on the way are no failure', async () => {
    const stdout = lines(said('Looking'), { type: 'error', message: 'Retrying' }, said('Done'), {
      type: 'turn.completed',
    });
    expect(await install('codex', { stdout }).ask()).toMatchObject({ ok: true, text: 'Done' });
  });

  test('a message from a turn that never completed is no reply', async () => {
    expect(await install('codex', { stdout: lines(said('APPROVE')) }).ask()).toMatchObject({ ok: false });
  });

  test.each([
    ["You've hit your usage limit. Try again at 9:00.", 'out of quota'],
    ['Your access token could not be refreshed. Please log out and sign in again.', 'not signed in'],
    ["The 'old' model is not supported when using Codex with a ChatGPT account.", 'unknown or retired model'],
  ])('"%s" is %s', async (message, cause) => {
    const cli = install('codex', { stdout: lines({ type: 'turn.failed', error: { message } }), code: 1 });
    expect((await cli.ask()).error).toContain(`${cause}: ${message}`);
    expect(cli.runs()).toHaveLength(1);
  });
});

describe('gemini', () => {
  test('a key in the shell does not replace the way of signing in that the user chose', async () => {
    const cli = install('gemini');
    const chosen = async () => JSON.parse((await cli.given({ GEMINI_API_KEY: 'key' })).settings).security.auth;
    expect(await chosen()).toEqual({ selectedType: 'gemini-api-key' });
    cli.user.write('.gemini/settings.json', '{"security":{"auth":{"selectedType":"oauth-personal"}}}');
    expect(await chosen()).toEqual({ selectedType: 'oauth-personal' });
  });

  test("a key in the user's .env is used, however it was saved, and is kept out of errors", async () => {
    const cli = install('gemini', { stderr: 'Refused: saved-value', code: 41 });
    cli.user.write('.gemini/.env', '\uFEFF# Mine\r\n\r\nexport GEMINI_API_KEY="saved-value"\r\nOTHER=1\r\n');
    expect((await cli.ask()).error).toMatch(/^not signed in \(401\): Refused: \[hidden\]/);
    expect(cli.runs()[0].env.GEMINI_API_KEY).toBe('saved-value');
    expect(cli.runs()[0].env).not.toHaveProperty('OTHER');
  });

  test('only an @ that names one of its files is escaped', () => {
    const folder = plainFolder();
    folder.write('src/a b.ts', '');
    folder.write('notes.md', '');
    const plain = `@@ -1 +1 @@ @param me@example.com '@/src' @${folder.home}`;
    expect(escapeFileMentions(plain, folder.dir)).toBe(plain);
    for (const mention of ['@notes.md.', '@notes.md:12', '@src/a\\ b.ts', '@"src/a b.ts"', `@${folder.dir}/src`]) {
      expect(escapeFileMentions(`See ${mention}`, folder.dir)).toBe(`See \\${mention}`);
    }
  });
});
