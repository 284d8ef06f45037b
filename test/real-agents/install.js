import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CLIS } from '../../src/agents/clis/registry.ts';
import { installOnce } from '../support/install-once.js';

const PINNED = Object.fromEntries(CLIS.map(({ npm, tested }) => [npm, tested]));

/** Installs the pinned CLIs, about 1.4 GB. The install scripts of Claude Code and OpenCode put their binaries in place. */
export default function setup(project) {
  const modules = installOnce('agents', PINNED, [
    '@anthropic-ai/claude-code/install.cjs',
    'opencode-ai/postinstall.mjs',
  ]);
  project.provide('agentsBin', join(modules, '.bin'));
  const codexFiles = readdirSync(join(modules, '@openai'), { recursive: true });
  project.provide(
    'ripgrep',
    join(
      modules,
      '@openai',
      codexFiles.find((file) => basename(file) === 'rg'),
    ),
  );
  // Copilot CLI unpacks 235 MB into each new home, unless it is given a folder for that.
  project.provide('copilotCache', join(modules, '.copilot'));
}
