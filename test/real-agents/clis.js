import { execFile } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { findCli } from '../../src/agents/clis/registry.ts';
import { modelServer } from '../support/model-server.js';
import { repository } from '../support/sandbox.js';

const base64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const unsignedToken = (claims) => `${base64({ alg: 'none' })}.${base64({ exp: 4e9, ...claims })}.x`;
const CODEX_TOKEN = unsignedToken({ 'https://api.openai.com/auth': { chatgpt_account_id: 'account' } });

/**
 * For each CLI: a signed-in user whose own settings point at `url`, and how a model uses that CLI's tools.
 * `useKey` swaps the login for a key, because a refused login would be refreshed at the vendor's own server.
 */
export const CLIS = {
  claude: {
    credential: 'Bearer login-token',
    strayKey: 'ANTHROPIC_API_KEY',
    reasoningModel: 'claude-opus-4-8',
    sentEffort: (body) => body.output_config?.effort,
    useKey(user) {
      rmSync(user.path('.claude/.credentials.json'));
      user.env.ANTHROPIC_API_KEY = 'shell-key';
    },
    userFiles: (url) => ({
      '.claude/settings.json': JSON.stringify({
        model: 'users-model',
        env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_TELEMETRY: '1' },
      }),
      '.claude/.credentials.json': JSON.stringify({
        claudeAiOauth: {
          ...{ accessToken: 'login-token', refreshToken: 'refresh', expiresAt: 4e12 },
          ...{ scopes: ['user:inference'], subscriptionType: 'max' },
        },
      }),
    }),
    read: (path) => ({ tool: 'Read', input: { file_path: path } }),
    search: (path) => ({ tool: 'Grep', input: { pattern: 'CANARY', path, output_mode: 'content' } }),
    write: (path) => ({ tool: 'Write', input: { file_path: path, content: 'written' } }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
  },
  codex: {
    credential: `Bearer ${CODEX_TOKEN}`,
    strayKey: 'CODEX_API_KEY',
    reasoningModel: 'gpt-5.5',
    sentEffort: (body) => body.reasoning?.effort,
    useKey: (user) => user.write('.codex/auth.json', '{"OPENAI_API_KEY":"saved-key"}'),
    userFiles: (url) => ({
      '.codex/config.toml': `
        model = "users-model"
        model_provider = "mock"
        chatgpt_base_url = "${url}"
        check_for_update_on_startup = false
        analytics = { enabled = false }
        features = { plugins = false, apps = false }
        model_providers.mock = { name = "mock", base_url = "${url}/v1", requires_openai_auth = true }
      `,
      '.codex/auth.json': JSON.stringify({
        tokens: { id_token: CODEX_TOKEN, access_token: CODEX_TOKEN, refresh_token: 'refresh', account_id: 'account' },
        last_refresh: new Date().toISOString(),
      }),
    }),
    read: (path) => CLIS.codex.shell(`cat ${path}`),
    write: (path) => CLIS.codex.shell(`printf written > ${path}`),
    search: (path) => CLIS.codex.shell(`grep -r CANARY ${path}`),
    // The sandbox hides the folder that is on a test's PATH.
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd: `PATH=$PATH:/usr/bin:/bin; ${cmd}`, login: false } }),
  },
  // A Google login is checked with Google at start-up, so this user has saved a key instead.
  gemini: {
    credential: 'saved-key',
    strayKey: 'GOOGLE_API_KEY',
    reasoningModel: 'pro',
    sentEffort: (body) => body.generationConfig.thinkingConfig?.thinkingLevel?.toLowerCase(),
    useKey: () => {},
    userFiles: (url) => ({
      '.gemini/settings.json': JSON.stringify({
        model: { name: 'users-model' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
      '.gemini/.env': `GEMINI_API_KEY=saved-key\nGOOGLE_GEMINI_BASE_URL=${url}\n`,
    }),
    read: (path) => ({ tool: 'read_file', input: { file_path: path } }),
    search: (path) => ({ tool: 'grep_search', input: { pattern: 'CANARY', dir_path: path } }),
    write: (path) => ({ tool: 'write_file', input: { file_path: path, content: 'written' } }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  },
  opencode: {
    credential: 'Bearer saved-key',
    strayKey: 'WORK_API_KEY',
    reasoningModel: 'work/gpt-5.5',
    sentEffort: (body) => body.reasoning_effort,
    useKey: () => {},
    userFiles: (url) => ({
      '.config/opencode/opencode.jsonc': `// Mine\n${JSON.stringify({
        model: 'work/users-model',
        provider: {
          work: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: '{file:./url.txt}' },
            models: { 'users-model': {}, 'named-model': {}, 'gpt-5.5': { reasoning: true } },
          },
        },
      })}`,
      '.config/opencode/url.txt': `${url}/v1`,
      '.local/share/opencode/auth.json': JSON.stringify({ work: { type: 'api', key: 'saved-key' } }),
    }),
    hidesStatus: true,
    retriesInSilence: true,
    namedModel: 'work/named-model',
    read: (filePath) => ({ tool: 'read', input: { filePath } }),
    search: (path) => ({ tool: 'grep', input: { pattern: 'CANARY', path } }),
    write: (filePath) => ({ tool: 'write', input: { filePath, content: 'written' } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  },
  // GitHub's own service cannot be swapped for the mock, so this user has a provider of their own.
  copilot: {
    credential: 'Bearer saved-key',
    strayKey: 'GITHUB_TOKEN',
    retriesInSilence: true,
    reasoningModel: 'gpt-5.5',
    sentEffort: (body) => body.reasoning_effort,
    useKey: () => {},
    userFiles: () => ({ '.copilot/settings.json': '// Mine\n{}' }),
    userVariables: (url) => ({
      ...{ COPILOT_OFFLINE: 'true', COPILOT_MODEL: 'users-model', COPILOT_CACHE_HOME: inject('copilotCache') },
      ...{ COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_PROVIDER_API_KEY: 'saved-key' },
    }),
    read: (path) => ({ tool: 'view', input: { path } }),
    search: (paths) => ({ tool: 'grep', input: { pattern: 'CANARY', paths, output_mode: 'content' } }),
    write: (path) => ({ tool: 'create', input: { path, file_text: 'written' } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  },
};

const PLAN = '# Export plan\n\n1. Write the rows to a file, and check them with `npm test`.\n';

/** Copilot starts outside the project, and its model is told where that is. */
function withAbsolutePaths(script) {
  const steps = [script].flat();
  return (request, index) => {
    const given = steps[Math.min(index, steps.length - 1)];
    const step = typeof given === 'function' ? given(request, index) : given;
    const folder = /The project is in (.+?), and not/.exec(request.body)?.[1];
    return folder && step.input?.path
      ? { ...step, input: { ...step.input, path: resolve(folder, step.input.path) } }
      : step;
  };
}

/**
 * A repository on a machine where `name` is installed and signed in to a mock that follows `script`. The mock is also
 * the proxy for every other host: it refuses them all, and a test in which one is asked for fails.
 */
export async function setUp(name, script, files = {}) {
  const server = await modelServer(name === 'copilot' ? withAbsolutePaths(script) : script);
  const repo = repository({ 'plan.md': PLAN, ...files });
  const user = repo.at(repo.home);
  symlinkSync(join(inject('agentsBin'), name), join(repo.bin, name));
  for (const [file, content] of Object.entries(CLIS[name].userFiles(server.url))) user.write(file, content);
  Object.assign(repo.env, { HTTPS_PROXY: server.url, HTTP_PROXY: server.url, NO_PROXY: '127.0.0.1' });
  // OpenCode would download a ripgrep of its own.
  if (name === 'opencode') symlinkSync(inject('ripgrep'), join(repo.bin, 'rg'));
  Object.assign(repo.env, CLIS[name].userVariables?.(server.url));
  onTestFinished(() => expect(server.strays.filter((target) => !target.startsWith('/'))).toEqual([]));
  return { server, repo, user };
}

/** The CLI as its user would run it, with nothing turned off. */
export async function runPlain(name, repo, input) {
  const { plainRun } = await findCli(name).loadSetup();
  const env = { ...repo.env, ...plainRun.env };
  return new Promise((resolve, reject) => {
    const done = (error) => (error ? reject(error) : resolve());
    execFile(join(repo.bin, name), plainRun.args, { cwd: repo.dir, env }, done).stdin.end(input);
  });
}

export const APPROVAL = {
  json: { verdict: 'approve', rating: 5, summary: 'Sound.', findings: [], earlier: [], notes: [] },
};

export function review(repo, name, ...flags) {
  return repo.json('review', 'plan.md', '--reviewer', name, ...flags);
}
