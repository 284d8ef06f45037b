import { join } from 'node:path';
import { CLIS } from '../../src/agents/clis/registry.ts';
import { installOnce } from '../support/install-once.js';

const PINNED = Object.fromEntries(CLIS.map(({ npm, tested }) => [npm, tested]));

/** Installs the pinned CLIs, about 800 MB. Claude Code's install script puts its binary in place. */
export default function setup(project) {
  const modules = installOnce('agents', PINNED, ['@anthropic-ai/claude-code/install.cjs']);
  project.provide('agentsBin', join(modules, '.bin'));
}
