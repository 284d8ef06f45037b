import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { validateReport } from '../../../src/formats/report/validate/validate.ts';
import { remembered } from '../../support/remembered.js';
import { changes, finding, model, shell } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';
import { assessed, chain, challenge, change, confirmed, dismissed, FILES, fixed } from './answers.js';

/* A small project with a real bug, a sound function and an intended behaviour, all of them reported. */

export const CHECK = ['--check', 'node check.js'];
export const FIXED_CART = FILES['src/cart.js'].replace('+ price)', '+ price, 0)');
export const CART_TEST = `import assert from 'node:assert';
import { total } from '../src/cart.js';
assert.doesNotThrow(() => total([]), 'F1 is still broken');
`;
const RUNNER = `import { readdirSync } from 'node:fs';
for (const file of readdirSync('test')) await import(\`./test/\${file}\`);
`;
const GUARD = { path: 'src/name.js', quote: "name ? name[0] : ''" };

/** Both the file with the bug and another are partly staged. */
export function shop() {
  const repo = repository({
    'package.json': '{"type":"module"}',
    'check.js': RUNNER,
    'test/empty.js': '',
    'README.md': FILES['README.md'],
  });
  repo.git('checkout', '-qb', 'cart');
  const paths = ['src/cart.js', 'src/name.js'];
  for (const path of paths) repo.write(path, '// Staged.\n');
  repo.git('add', ...paths);
  for (const path of paths) repo.write(path, FILES[path]);
  return repo;
}

/** `severity` is that of the real bug. */
export async function reviewShop(repo, severity = 'major') {
  const critic = model(
    repo,
    'critic',
    changes(
      finding('An empty cart throws', { severity, path: 'src/cart.js', line: 1, quote: 'prices.reduce' }),
      finding('A missing name crashes initial()', { path: 'src/name.js', line: 1, quote: 'name[0]' }),
      finding('Fractions of a cent are never rounded | Promise<void>', { severity: 'minor' }),
    ),
  );
  expect((await repo.json('review', ...critic.flags)).findings).toHaveLength(3);
  return repo;
}

export const reviewedShop = remembered((severity) => reviewShop(shop(), severity));

export const CHAINS = [chain(['F1', 'F3']), chain(['F2'], { citations: [GUARD] })];

/** By the name of their task. */
export const ANSWERS = {
  assess: assessed(
    CHAINS,
    confirmed('F1'),
    dismissed('F2', 'Disproved', { challenge: challenge({ citations: [GUARD] }) }),
    dismissed('F3', 'Intentional'),
  ),
  fix: fixed(change('F1')),
};

/** A scripted author's step that writes files, runs `then`, and answers. */
export function writing(files, answer, then = '') {
  const writes = Object.entries(files).map(([path, content]) => `cat > ${path} <<'FILE'\n${content}FILE\n`);
  return shell(`${writes.join('')}${then}\ncat <<'ANSWER'\n${JSON.stringify(answer)}\nANSWER\n`);
}

export const FIX_FILES = { 'test/cart.js': CART_TEST, 'src/cart.js': FIXED_CART };
export const fixStep = (then) => writing(FIX_FILES, ANSWERS.fix, then);

export function writeFix(repo) {
  for (const [path, content] of Object.entries(FIX_FILES)) repo.write(path, content);
}

export async function submit(repo, { case: name, step }, result) {
  const { json, code } = await repo.run(['submit', name, '-', '--step', step.id, '--json'], {
    input: JSON.stringify(result),
  });
  return { ...json, code };
}

export const gitState = (repo) => [repo.git('ls-files', '--stage'), repo.git('rev-parse', 'HEAD')];
export const reports = (repo) =>
  repo.exists('tmp/reviews') ? readdirSync(repo.path('tmp/reviews')).filter((name) => name.endsWith('.md')) : [];

export function problems(repo, result, related) {
  const postReview = result.post_review_report ? repo.read(result.post_review_report) : undefined;
  return validateReport(repo.read(result.resolution_report), {
    sourceReport: repo.read(result.source_report),
    postReview,
    ...related,
  });
}
