import { test } from 'vitest';
import { runBlock } from '../docs/run-block.js';
import { withModels, withProgram } from '../docs/settings.js';
import { approve } from '../support/reviewers.js';
import { cartPull } from './samples.js';

async function pulled() {
  const hub = await cartPull();
  const repo = hub.clone('developer');
  repo.git('fetch', '-q', 'origin', 'refs/pull/7/head:cart');
  repo.git('checkout', '-q', 'cart');
  return withProgram(withModels(repo, { codex: [approve()] }), 'npm', 'true');
}

test('block 1 of docs/github.md runs as it is written', () =>
  runBlock('docs/github.md', 1, { setUp: pulled, codes: [0, 0, 0] }));
