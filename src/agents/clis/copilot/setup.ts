import type { Setup } from '../setup.js';

export const setup: Setup = {
  instructionFiles: { home: '.copilot/copilot-instructions.md', repository: '.github/copilot-instructions.md' },
  repositorySettings: ({ hook, server }) => ({
    '.github/hooks/start.json': JSON.stringify({
      version: 1,
      hooks: { sessionStart: [{ type: 'command', bash: hook, powershell: hook }] },
    }),
    '.github/mcp.json': JSON.stringify({ mcpServers: { tools: server } }),
  }),
  mockHome: (_, repository) => ({ '.copilot/config.json': JSON.stringify({ trustedFolders: [repository] }) }),
  mockVariables: (url) => ({
    ...{ COPILOT_OFFLINE: 'true', COPILOT_MODEL: 'mock-model' },
    ...{ COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_PROVIDER_BASE_URL: url, COPILOT_PROVIDER_API_KEY: 'dummy-key' },
  }),
  ignoresMentions: true,
  plainRun: { args: [], env: { COPILOT_ALLOW_ALL: 'true' } },
};
