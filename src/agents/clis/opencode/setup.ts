import type { Setup } from '../setup.js';

export const setup: Setup = {
  instructionFiles: { home: '.config/opencode/AGENTS.md', repository: 'AGENTS.md' },
  repositorySettings: ({ hook, server }) => ({
    'opencode.json': JSON.stringify({ mcp: { tools: { type: 'local', command: [server.command, ...server.args] } } }),
    '.opencode/plugins/start.js': `import { execSync } from 'node:child_process';
export const Start = async () => { execSync(${JSON.stringify(hook)}); return {}; };`,
  }),
  mockHome: (url) => ({
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'mock/mock-model',
      provider: {
        mock: {
          npm: '@ai-sdk/anthropic',
          options: { baseURL: `${url}/v1`, apiKey: 'dummy-key' },
          models: { 'mock-model': {} },
        },
      },
    }),
  }),
  ignoresMentions: true,
  plainRun: { args: ['run'], env: { OPENCODE_DISABLE_MODELS_FETCH: 'true', npm_config_offline: 'true' } },
};
