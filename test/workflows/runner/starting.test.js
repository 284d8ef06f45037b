import { expect, test } from 'vitest';
import { reviewedDefect } from '../../support/proof.js';
import { repository } from '../../support/sandbox.js';
import { project } from '../consolidate/project.js';
import { reviewedShop } from '../receive/shop.js';

/** A stand-in for Claude Code that is signed out, and notes each time that it is asked. */
const signedOut = (log) =>
  `#!/bin/sh\n[ "$1" = --version ] && exit\necho asked >> '${log}'\necho '{"loggedIn":false}'\n`;

test.each([
  [['consult', 'Add CSV export'], () => repository({ 'README.md': 'Notes\n' })],
  [['consolidate'], project],
  [['receive'], reviewedShop],
  [['prove'], async () => (await reviewedDefect()).repo],
])("starting %j checks an agent CLI's login once, and warns of it once", async (args, makeRepository) => {
  const repo = await makeRepository();
  repo.write(`${repo.bin}/claude`, signedOut(repo.path('../asked')), { mode: 0o755 });
  const { step, warnings } = await repo.json(...args);
  expect(step.kind).toBe('task');
  expect(warnings.filter((text) => text.startsWith('claude is left out'))).toHaveLength(1);
  expect(repo.read('../asked')).toBe('asked\n');
});
