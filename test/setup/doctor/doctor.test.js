import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCli } from '../../../src/agents/clis/registry.ts';
import { modelServer } from '../../support/model-server.js';
import { model } from '../../support/reviewers.js';
import { plainFolder } from '../../support/sandbox.js';

/* The CLIs here are stand-ins. test/real-agents runs doctor on the real ones. */

function install(folder, name, code, version = findCli(name)?.tested) {
  const script = `#!/bin/sh\nif [ "$1" = --version ]; then echo "${version}"; exit; fi\n${code}\n`;
  folder.write(join(folder.bin, name), script, { mode: 0o755 });
}

async function doctor(folder, ...flags) {
  const { checks, ...result } = await folder.json('doctor', ...flags);
  return { ...result, ...Object.fromEntries((checks ?? []).map((check) => [check.name, check])) };
}

const saying = (words) => expect.stringMatching(words);
const GOOGLE_LOGIN = {
  '.gemini/settings.json': '{"security":{"auth":{"selectedType":"oauth-personal"}}}',
  '.gemini/oauth_creds.json': '{}',
};
const SIGNED_IN = `echo '{"loggedIn":true}'`;

test('one signed-in CLI is enough, and the others come with how to install them', async () => {
  const folder = plainFolder();
  install(folder, 'claude', SIGNED_IN);
  expect(await doctor(folder)).toMatchObject({
    ...{ code: 0, ok: true, git: { state: 'ok' }, config: { state: 'ok' } },
    claude: { state: 'ok', signed_in: true, version: findCli('claude').tested },
    codex: { state: 'absent', detail: saying('npm install -g @openai/codex') },
    panel: { state: 'ok', detail: 'lint, claude' },
  });
});

test('with no model at all it fails, and says what to do', async () => {
  const { code, stdout } = await plainFolder().gainsay('doctor');
  expect([code, stdout]).toEqual([1, saying(/failed +panel +it has no model.*\n +Install an agent CLI/)]);
});

test('another version is a warning; signed out or broken is a failure', async () => {
  const folder = plainFolder();
  install(folder, 'claude', SIGNED_IN, '9.9.9 (Claude Code)');
  install(folder, 'codex', 'echo Not logged in >&2; exit 1');
  folder.write(join(folder.bin, 'gemini'), '#!/bin/sh\necho Cannot find module >&2; exit 1', { mode: 0o755 });
  expect(await doctor(folder, ...['claude', 'codex', 'gemini'].flatMap((name) => ['--reviewer', name]))).toMatchObject({
    code: 1,
    claude: { state: 'warning', version: '9.9.9', cure: saying(`--isolation.*@${findCli('claude').tested}`) },
    codex: { state: 'failed', signed_in: false, cure: saying('codex login') },
    gemini: { state: 'failed', detail: saying('Install it again.*Cannot find module') },
    panel: { detail: 'not ready: codex, gemini' },
  });
  expect(await doctor(folder)).toMatchObject({
    code: 0,
    codex: { state: 'warning', detail: saying('^left out of the default panel'), cure: saying('codex login') },
    panel: { state: 'ok', detail: 'lint, claude' },
  });
  expect(await doctor(folder, '--reviewer', 'claude')).toMatchObject({ code: 0, panel: { detail: 'claude' } });
});

test.each([
  ['codex', { '.codex/config.toml': 'cli_auth_credentials_store = "keyring"' }, 'failed', /keyring/],
  [
    'codex',
    { '.codex/config.toml': 'model_provider = "p"\nmodel_providers.p.env_key = "P_KEY"' },
    'failed',
    /P_KEY\. Set/,
  ],
  ['codex', {}, 'warning', /did not say/],
  ['gemini', {}, 'failed', /not signed in/],
  ['gemini', GOOGLE_LOGIN, 'failed', /personal Google account/],
  ['gemini', { ...GOOGLE_LOGIN, '.gemini/.env': 'GOOGLE_CLOUD_PROJECT=work' }, 'ok', /signed in$/],
  ['gemini', { '.gemini/.env': 'GEMINI_API_KEY=saved-secret' }, 'ok', /key in GEMINI_API_KEY$/],
  [
    'gemini',
    { '.gemini/settings.json': '{"security":{"auth":{"selectedType":"vertex-ai"}}}' },
    'warning',
    /Google Cloud/,
  ],
  [
    'claude',
    { '.claude/settings.json': '{"env": saved-secret' },
    'failed',
    /settings\.json has a syntax error\. Correct/,
  ],
])('%s with %j is %s', async (name, files, state, detail) => {
  const folder = plainFolder();
  install(folder, name, 'exit 1');
  for (const [file, text] of Object.entries(files)) folder.at(folder.home).write(file, text);
  expect((await doctor(folder))[name]).toMatchObject({ state, detail: saying(detail) });
});

test('it calls no API and no command, and prints no secret', async () => {
  const folder = plainFolder();
  const [server, command] = [await modelServer({ text: 'Called' }), model(folder, 'script', 'Called')];
  install(folder, 'codex', 'if [ "$1" = login ]; then echo "API key configured - login-secret" >&2; fi');
  folder.env.HOSTED_KEY = 'hosted-secret';
  const reviewers = {
    hosted: { spec: 'openai:m', base_url: server.url, key_variable: 'HOSTED_KEY' },
    pasted: { spec: 'openai:m', base_url: server.url, key_variable: 'pasted-secret' },
  };
  const panel = ['hosted', 'codex', `${command.command} --token command-secret`];
  const result = await doctor(folder, '--config', folder.write('own.yaml', JSON.stringify({ reviewers, panel })));
  expect(result).toMatchObject({
    code: 0,
    hosted: { state: 'ok', detail: 'has a key in HOSTED_KEY' },
    pasted: { state: 'warning', detail: saying('no API key') },
    cmd: { state: 'ok', signed_in: null },
    codex: { state: 'ok' },
  });
  expect(JSON.stringify(result)).not.toContain('secret');
  expect([server.requests, server.strays, command.wasCalled()]).toEqual([[], [], false]);
});

test('a bad configuration is named, and the reviewers are still checked', async () => {
  const folder = plainFolder();
  install(folder, 'claude', SIGNED_IN);
  folder.write('gainsay.yaml', 'pannel: [claude]\n');
  expect(await doctor(folder)).toMatchObject({
    code: 1,
    config: { state: 'failed', detail: saying('gainsay.yaml: "pannel"') },
    claude: { state: 'ok' },
  });
  folder.write('gainsay.yaml', 'panel: [claude, codex, "cmd:true"]\n');
  expect(await doctor(folder)).toMatchObject({
    code: 1,
    codex: { state: 'failed' },
    cmd: { state: 'failed', detail: saying('may name') },
  });
});

test('a git that is missing or too old is named', async () => {
  const folder = plainFolder();
  rmSync(join(folder.bin, 'git'));
  expect(await doctor(folder)).toMatchObject({ code: 1, git: { state: 'failed', detail: saying('Install git') } });
  folder.write(join(folder.bin, 'git'), '#!/bin/sh\necho git version 2.9.5', { mode: 0o755 });
  expect(await doctor(folder)).toMatchObject({ code: 1, git: { detail: '2.9.5', cure: 'Install git 2.38 or later.' } });
});

describe('--isolation', () => {
  /** A CLI that sends its input and the output of `more` to the model that its settings name. */
  function sending(folder, more) {
    const send = `fetch(process.env.GOOGLE_GEMINI_BASE_URL + '/m:streamGenerateContent', { method: 'POST', body: JSON.stringify({ text: fs.readFileSync(0, 'utf8') }) })`;
    install(
      folder,
      'gemini',
      `set -a; [ -n "$GEMINI_SYSTEM_MD" ] || . "$HOME/.gemini/.env"\n{ cat; ${more}; } | node -e "${send}"`,
    );
  }

  test('fails for a CLI that sends an instruction file as a reviewer', async () => {
    const folder = plainFolder();
    sending(folder, 'cat "$HOME/.gemini/GEMINI.md"');
    expect(await doctor(folder, '--isolation')).toMatchObject({
      code: 1,
      gemini: { state: 'failed', detail: "as a reviewer it picked up the user's instruction file" },
    });
  });

  test("is inconclusive if the control picks up nothing, and gives the CLI none of the user's variables or files", async () => {
    const folder = plainFolder();
    Object.assign(folder.env, { GEMINI_API_KEY: 'real-secret', GEMINI_CLI_HOME: folder.home });
    sending(folder, `env >> '${folder.path('seen')}'`);
    expect(await doctor(folder, '--isolation')).toMatchObject({
      code: 3,
      ok: false,
      gemini: { detail: saying('the control too missed') },
    });
    expect(folder.read('seen').match(/^GEMINI_API_KEY=.*/gm)).toEqual(Array(3).fill('GEMINI_API_KEY=dummy-key'));
    expect(folder.read('seen')).not.toContain(folder.home);
  });

  test('is inconclusive for a CLI that sends nothing, and an error with none to check', async () => {
    const folder = plainFolder();
    expect(await doctor(folder, '--isolation')).toMatchObject({ code: 2, error: { code: 'reviewer-not-installed' } });
    install(folder, 'codex', 'echo unknown flag >&2; exit 2');
    expect(await doctor(folder, '--isolation')).toMatchObject({
      code: 3,
      codex: { detail: saying('did not reach the mock.*unknown flag') },
    });
  });
});
