import { symlinkSync } from 'node:fs';
import { test } from 'vitest';
import { expectSameOutputs } from '../ledger/released-outputs.js';
import { programPath, repository } from '../support/sandbox.js';

test('signatures that version 0.2.0 made still open their gates, and an unsigned approval does not', async () => {
  const repo = repository();
  symlinkSync(programPath('ssh-keygen'), `${repo.bin}/ssh-keygen`);
  await expectSameOutputs(repo, 'signed');
});
