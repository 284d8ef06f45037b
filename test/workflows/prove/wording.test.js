import { expect, test } from 'vitest';
import { FIXED, reproduction, reviewedDefect } from '../../support/proof.js';
import { approve } from '../../support/reviewers.js';

test('a round does not list an unsigned pass as proven, and show gives it no tick', async () => {
  const files = { 'gainsay.yaml': 'policy:\n  signers: signers\n', signers: '' };
  const { repo, critic, prove } = await reviewedDefect({ files });
  await prove(reproduction());
  repo.write('m.js', FIXED);
  const { proven } = await repo.json('review', ...critic.will(approve()).flags);
  const { stdout } = await repo.gainsay('show', 'feat', 'F1');
  expect(stdout).toContain('Claimed, in a run that no signer made');
  expect([proven, stdout.includes('passes now')]).toEqual([[], false]);
});

test('a warning about the settings is given once, though a run reads them again', async () => {
  const { repo, prove } = await reviewedDefect();
  repo.write('.github/gainsay.yaml', 'feedback: off\n');
  expect((await prove(reproduction())).warnings).toEqual([expect.stringContaining('gainsay.yaml is not read')]);
});
