import { describe, expect, test } from 'vitest';
import { FIXED, reproduction, reviewedDefect, SCRIPT } from '../support/proof.js';
import { wordsOf } from './served.js';

/** Nobody here has a key, so under this policy every run is unsigned. */
const SIGNERS = { 'gainsay.yaml': 'policy:\n  signers: signers\n', signers: '' };

const WAYS = {
  'its reproduction': async ({ repo, prove }) => {
    await prove(reproduction());
    repo.write('m.js', FIXED);
    await repo.gainsay('prove', 'feat', 'F1');
  },
  "the project's own test": async ({ repo }) => {
    repo.commit({ 'm.js': FIXED, 'test/sub.js': SCRIPT });
    await repo.gainsay('prove', 'feat', 'F1', '--check', 'node test/sub.js');
  },
};

const proofTone = (html) => /class="proof (\w+)"/.exec(html)?.[1];

describe.each(Object.entries(WAYS))('on the page, a fix that passes %s', (_, proveFix) => {
  async function exportPage(files) {
    const defect = await reviewedDefect({ files });
    await proveFix(defect);
    return (await defect.repo.gainsay('export', 'feat', '--format', 'html')).stdout;
  }

  test('is proven where no signature is asked for', async () => {
    const html = await exportPage({});
    expect(wordsOf(html)).toMatch(/F1 major critic proven fix .* Proven[.:] /);
    expect(proofTone(html)).toBe('good');
  });

  test('is only claimed if no signer made the run', async () => {
    const html = await exportPage(SIGNERS);
    expect(wordsOf(html)).toMatch(/F1 major critic proof not signed .* Claimed, in a run that no signer made/);
    expect(wordsOf(html)).not.toMatch(/proven fix|Proven/);
    expect(proofTone(html)).toBe('plain');
  });
});
