import { describe, expect, test, vi } from 'vitest';
import { remembered } from '../../support/remembered.js';
import { changes, finding, model, shell } from '../../support/reviewers.js';
import { assessed, CODE, chain, change, dismissed, FILES, fixed, judged } from './answers.js';
import {
  ANSWERS,
  CHAINS,
  CHECK,
  FIXED_CART,
  fixStep,
  gitState,
  problems,
  reviewedShop,
  shop,
  submit,
  writeFix,
  writing,
} from './shop.js';

const driven = (repo, author, ...flags) => repo.json('receive', '--author', author.spec, ...CHECK, ...flags);
const outcomes = ({ items }) => items.map(({ verdict, proof }) => [verdict, proof?.kind]);
const ONE_FIX_TWO_CHALLENGES = [
  ['Confirmed', 'proven'],
  ['Disproved', undefined],
  ['Intentional', undefined],
];

const startedWithNoCheck = remembered(async () => {
  const repo = await reviewedShop();
  return { repo, first: await repo.json('receive') };
});

async function assessAsHost(repo, first) {
  const result = await submit(repo, first, ANSWERS.assess);
  expect(result).toMatchObject({ code: 4, step: { id: 'fix-1' } });
  return result;
}

test('a real bug, a false finding and an intended behaviour end as one proven fix and two challenges', async () => {
  const repo = await reviewedShop();
  const before = gitState(repo);
  const author = model(repo, 'author', ANSWERS.assess, fixStep());
  const result = await driven(repo, author);

  expect(result).toMatchObject({ code: 0, status: 'Resolved' });
  expect(outcomes(result)).toEqual(ONE_FIX_TWO_CHALLENGES);
  expect(result.items[0].proof.failed).toMatchObject({
    command: 'node check.js',
    exit_code: 1,
    output_tail: expect.stringContaining('F1 is still broken'),
  });
  expect(repo.read(result.resolution_report).match(/^### C\d/gm)).toHaveLength(2);
  expect(problems(repo, result)).toEqual([]);
  expect(gitState(repo)).toEqual(before);
  expect(await driven(repo, author)).toMatchObject({ code: 0, resolution_report: result.resolution_report });
  expect(author.calls()).toHaveLength(2);
  expect((await repo.json('status', 'cart')).findings.map(({ state }) => state)).toEqual([
    'addressed',
    'rebutted',
    'rebutted',
  ]);
  expect((await repo.gainsay('review', '--dry-run', ...author.flags)).stdout).not.toContain('tmp/reviews');
});

test('the host can do the same, and is told every rule that it breaks', async () => {
  const repo = await reviewedShop();
  const first = await repo.json('receive', ...CHECK);
  const refused = await submit(repo, first, {
    ...ANSWERS.assess,
    chains: [chain(['F1'], { citations: [{ ...CODE, quote: 'invented()' }] })],
  });
  expect(refused.error.message).toMatch(/F2 is on no chain[\s\S]*does not contain "invented\(\)"/);
  const pending = await assessAsHost(repo, first);
  writeFix(repo);
  const result = await submit(repo, pending, ANSWERS.fix);
  expect([result.code, outcomes(result), problems(repo, result)]).toEqual([0, ONE_FIX_TWO_CHALLENGES, []]);
  expect(repo.read(result.resolution_report)).not.toContain('launched');
});

test('an edit before the dispositions stops the run, and a new run sees it as drift', async () => {
  const { repo, first } = await startedWithNoCheck();
  repo.write('src/cart.js', FIXED_CART);
  expect(await submit(repo, first, ANSWERS.assess)).toMatchObject({ code: 2, error: { code: 'tree-changed' } });
  const again = await repo.json('receive');
  expect(again.step.text).toMatch(/id: F4\n {2}kind: review-fault[\s\S]*changed since the review: src\/cart.js/);
});

test('status names an unfinished run, and a command that cannot take it up says why it starts over', async () => {
  const { repo, first } = await startedWithNoCheck();
  const warningsOf = async (...flags) => (await repo.json('receive', ...flags)).warnings;
  expect(first.warnings).toEqual([expect.stringContaining('No check is named')]);
  expect((await repo.json('status')).cases).toMatchObject([{ unfinished_run: 'receive' }]);
  expect((await repo.gainsay('status', 'cart')).stdout).toContain('Next: gainsay next cart');
  expect(await warningsOf(...CHECK)).toEqual([expect.stringMatching(/starts over.*other checks/)]);
  expect(await warningsOf(...CHECK)).toEqual([]);
  repo.git('commit', '-qm', 'Work');
  expect(await warningsOf(...CHECK)).toEqual([expect.stringMatching(/starts over.*changed since: HEAD/)]);
});

test('a reference of the round can be cited from outside the repository, while it is as it was reviewed', async () => {
  const repo = shop();
  const path = repo.write('../plan.md', '# Plan\n\nAn empty cart is an error.\n');
  const critic = model(repo, 'critic', changes(finding('An empty cart throws', { path: 'src/cart.js' })));
  await repo.gainsay('review', '--ref', path, ...critic.flags);
  const first = await repo.json('receive', '--no-fix');
  expect(first.step.text).toContain(path);
  const basis = { kind: 'approved-design', evidence: 'It must throw', citation: { path, quote: 'is an error' } };
  const traced = assessed([chain(['F1'], { basis })], dismissed('F1', 'Intentional'));

  repo.write(path, '# Another plan\n\nAn empty cart is an error.\n');
  expect((await submit(repo, first, traced)).error.code).toBe('refused');
  repo.write(path, '# Plan\n\nAn empty cart is an error.\n');
  const result = await submit(repo, first, traced);
  expect([result.status, problems(repo, result)]).toEqual(['Resolved', []]);
});

test('the plan that the case is held to can be cited, though a task was ticked since', async () => {
  const repo = shop();
  const path = repo.write('../plan/tasks.md', '- [ ] T001 An empty cart is an error.\n');
  const critic = model(repo, 'critic', changes(finding('An empty cart throws', { path: 'src/cart.js' })));
  await repo.gainsay('review', '--against', '../plan', ...critic.flags);
  repo.write(path, '- [x] T001 An empty cart is an error.\n');
  const first = await repo.json('receive', '--no-fix');
  expect(first.step.text).toContain(path);
  const basis = { kind: 'approved-design', evidence: 'It must throw', citation: { path, quote: 'is an error' } };
  const result = await submit(repo, first, assessed([chain(['F1'], { basis })], dismissed('F1', 'Intentional')));
  expect(result.status).toBe('Resolved');
});

test('a check that hangs is stopped at its deadline, and verifies nothing', async () => {
  const repo = await reviewedShop();
  let result = await repo.json('receive', '--check', 'sleep 600', '--timeout', '0.2');
  expect(result.notices).toEqual([
    expect.stringMatching(/already fails.*will prove nothing.*stopped after 0.2 seconds/s),
  ]);
  const untested = fixed(change('F1', { failure_text: null, no_test_reason: 'It cannot be run here' }));
  result = await submit(repo, result, ANSWERS.assess);
  repo.write('src/cart.js', FIXED_CART);
  result = await submit(repo, result, untested);
  expect(result).toMatchObject({ step: { text: expect.stringContaining('stopped after 0.2 seconds') } });
  expect(await submit(repo, result, untested)).toMatchObject({ code: 1, status: 'Partially resolved' });
});

test('a run that is killed while fixing resumes, and what the user staged meanwhile stays', async () => {
  const repo = await reviewedShop();
  const author = model(repo, 'author', ANSWERS.assess, shell('sleep 600'), fixStep());
  const { child, done } = repo.start(['receive', '--author', author.spec, ...CHECK]);
  await vi.waitUntil(() => author.calls().length === 2, { timeout: 60_000, interval: 100 });
  child.kill('SIGKILL');
  await done;
  repo.write('README.md', `${repo.read('README.md')}More.\n`);
  repo.git('add', 'README.md');
  const before = gitState(repo);

  const result = await driven(repo, author);
  expect([outcomes(result), gitState(repo), author.calls().length]).toEqual([ONE_FIX_TWO_CHALLENGES, before, 3]);
  expect(result.residual_risks).toMatchObject([{ id: 'Unrelated changes' }]);
});

test('a run that is killed during a check, and again while tracing, repeats no answered call', async () => {
  const repo = await reviewedShop();
  const before = gitState(repo);
  const author = model(repo, 'author', shell('sleep 600'), ANSWERS.assess, fixStep());
  const check = model(repo, 'check', shell('sleep 600'), shell('node check.js'));
  const args = ['receive', '--author', author.spec, '--check', check.command.replace('cmd:', '')];
  for (const busy of [check, author]) {
    const { child, done } = repo.start(args);
    await vi.waitUntil(busy.wasCalled, { timeout: 60_000, interval: 100 });
    child.kill('SIGKILL');
    await done;
  }
  const result = await repo.json('next', 'cart');
  expect([result.code, outcomes(result), gitState(repo), author.calls().length]).toEqual([
    0,
    ONE_FIX_TWO_CHALLENGES,
    before,
    3,
  ]);
});

describe('an implementer that touches git', () => {
  const COMMIT = 'git -c user.name=Agent -c user.email=agent@example.com commit -q';

  const readyToFix = remembered(async () => {
    const repo = await reviewedShop();
    repo.write('draft.js', '// Not staged yet.\n');
    repo.git('add', '-N', 'draft.js');
    const before = gitState(repo);
    return { repo, before, pending: await assessAsHost(repo, await repo.json('receive', ...CHECK)) };
  });

  test.each(['git add src/cart.js', 'git add -N test/cart.js', 'git add -A', `${COMMIT} -am Fix`])(
    '"%s" is undone and disclosed, and all work is kept',
    async (command) => {
      const { repo, before } = await readyToFix();
      const result = await driven(repo, model(repo, 'author', fixStep(command)));
      expect(result).toMatchObject({
        code: 1,
        status: 'Blocked',
        residual_risks: [{ risk: expect.stringContaining('The implementer') }],
      });
      expect([gitState(repo), repo.read('src/cart.js'), problems(repo, result)]).toEqual([before, FIXED_CART, []]);
    },
  );

  test('staging that may be the user’s is left, and disclosed', async () => {
    const { repo, pending } = await readyToFix();
    writeFix(repo);
    repo.write('src/name.js', "// The user's own edit.\n");
    repo.git('add', 'test/cart.js', 'src/name.js');
    const result = await submit(repo, pending, ANSWERS.fix);
    expect(result.residual_risks[0].risk).toMatch(
      /staged test\/cart.js. That was undone.*src\/name.js, by whom is not known/,
    );
    expect(repo.git('status', '--short', 'src/name.js', 'test')).toBe('A  src/name.js\n?? test/cart.js');
    expect(repo.read(result.resolution_report)).toContain('Pre-existing staged paths unchanged: no - src/name.js');
  });

  test("a commit during the host's turn may be the user's, and is left", async () => {
    const { repo, pending } = await readyToFix();
    writeFix(repo);
    repo.commit();
    const after = gitState(repo);
    expect(await submit(repo, pending, ANSWERS.fix)).toMatchObject({ status: 'Blocked' });
    expect(gitState(repo)).toEqual(after);
  });
});

test("a challenged blocker goes to another model, in a copy, and a dispute that remains is the person's", async () => {
  const repo = await reviewedShop('blocker');
  const opinions = [{ finding: 'F1', challenge_holds: false, evidence: 'No start value', citations: [CODE] }];
  const adversary = model(
    repo,
    'adversary',
    writing({ 'src/cart.js': '// Rewritten.\n' }, { opinions, discoveries: [] }),
  );
  const denial = judged(dismissed('F1'), dismissed('F2'), dismissed('F3'));
  const author = model(repo, 'author', denial, judged(dismissed('F1')));
  const { step, code } = await driven(repo, author, ...adversary.flags);
  expect([code, step.kind, repo.read('src/cart.js')]).toEqual([4, 'question', FILES['src/cart.js']]);

  const result = await repo.json('answer', 'cart', '1', '--step', step.id);
  expect([result.code, result.items[0].verdict, problems(repo, result)]).toEqual([1, 'Open', []]);
  expect(repo.read(result.resolution_report)).toContain('against the challenges, by adversary');
});

test('a verifier that fails leaves its task to the host, and is not called for it again', async () => {
  const repo = await reviewedShop('blocker');
  const verifier = model(repo, 'verifier', shell('exit 1'));
  let result = await repo.json('receive', '--no-fix', ...verifier.flags);
  const rulings = assessed(CHAINS, dismissed('F1'), ...ANSWERS.assess.rulings.slice(1));
  result = await submit(repo, result, rulings);
  expect(result).toMatchObject({
    step: { kind: 'task', id: expect.stringContaining('contest') },
    warnings: [expect.stringContaining('falls to the host')],
  });
  const made = verifier.calls().length;
  expect((await repo.json('next', result.case)).step.id).toBe(result.step.id);
  expect(verifier.calls()).toHaveLength(made);

  const opinions = [{ finding: 'F1', challenge_holds: true, evidence: 'No caller passes none', citations: [CODE] }];
  const retried = await repo.json('next', result.case, ...verifier.will({ opinions, discoveries: [] }).flags);
  expect(retried.step.text).toContain('V2 by verifier');
});

test('the review of a fixed blocker is terminal, and on request inherits what was settled', async () => {
  const repo = await reviewedShop('blocker');
  const again = finding('Cents again', { ...CODE, quote: 'price, 0)', severity: 'minor', repeats: 'F3' });
  const second = model(repo, 'second', changes(again));
  const first = await driven(repo, model(repo, 'author', ANSWERS.assess, fixStep()), ...second.flags);
  expect([first.code, problems(repo, first), second.calls().length]).toEqual([1, [], 1]);
  expect(second.calls()[0]).toContain('price, 0)');

  const { post_review_report: report, resolution_report: parent } = first;
  repo.write('../damaged.md', repo.read(report).replace('- Review generation: `1`', '- Review generation: `1` '));
  for (const name of [report, '../damaged.md', 'cart'])
    expect(await repo.json('receive', name)).toMatchObject({ code: 2, error: { code: 'terminal-review' } });
  expect((await repo.json('receive', report, '--parent-resolution', 'gone.md')).error.code).toBe('file-not-found');
  expect((await repo.json('receive', report, '--parent-resolution', 'README.md')).error.code).toBe('wrong-parent');

  expect((await repo.json('receive', first.source_report, '--parent-resolution', parent)).error.code).toBe('usage');

  const tracing = await repo.json('receive', report, '--parent-resolution', parent);
  const result = await submit(repo, tracing, judged(dismissed('F4', 'Intentional', { challenge: null })));
  expect(result).toMatchObject({ code: 0, case: 'cart', items: [{ finding: 'F4' }] });
  expect(repo.read(result.resolution_report)).toContain('`Inherited`');
  expect(problems(repo, result, { parentResolution: repo.read(parent) })).toEqual([]);
});
