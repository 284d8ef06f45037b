import { existsSync, readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { BUGGY, reproduction, reviewedDefect } from '../support/proof.js';
import { remembered } from '../support/remembered.js';
import { approve, changes, model, shell } from '../support/reviewers.js';
import { code, LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';
import { proposal } from '../workflows/consolidate/fixtures.js';
import { addedLines, FINDINGS, ORIGINAL, project, SIDECAR, SPEC } from '../workflows/consolidate/project.js';
import { FILES } from '../workflows/consult/hosting.js';
import { DRAFT, NO_QUESTION, reply, revision } from '../workflows/consult/script.js';
import { ANSWERS, CHECK, fixStep, problems, reviewedShop } from '../workflows/receive/shop.js';

/*
 * Each scenario sets a repository up, and gives `play`, which does one job through `run` and checks the result, and
 * `isWhole`, which must hold at every moment. `run` takes a function that gives the next attempt's arguments, or null if
 * no more is needed, and goes on until an attempt ends by itself.
 */

const saying = (answer) =>
  shell(`cat <<'ANSWER'\n${typeof answer === 'string' ? answer : JSON.stringify(answer)}\nANSWER`);

/** A model that answers by the first of these words that it finds in the request, so a repeated call gets the same. */
function stateless(repo, name, steps) {
  const branches = Object.entries(steps).map(
    ([word, step]) =>
      `if grep -qF '${word}' "$folder/call-$n"; then\n${(step.shellCode ? step : saying(step)).shellCode}\nexit\nfi`,
  );
  return model(repo, name, shell(`sleep 600 >/dev/null 2>&1 &\n${branches.join('\n')}\nexit 1`));
}

const slow = (answer) => shell(`sleep 0.2\n${saying(answer).shellCode}`);
/** Without this flag git may rewrite the index, which must stay as it was. */
const statusOf = (repo) => repo.git('--no-optional-locks', 'status', '--porcelain');
const keepsThePlan = (repo) => () => expect(repo.read('plan.md').slice(0, PLAN.length)).toBe(PLAN);

const reviewedPlan = remembered(async () => {
  const repo = repository({ 'plan.md': PLAN });
  await repo.gainsay('review', 'plan.md', ...model(repo, 'a', changes(LOST_DATA, SHARED_FILE)).flags);
  return repo;
});

function review() {
  const repo = repository({ 'plan.md': PLAN });
  repo.write('src/export.js', code('row', 50));
  const quick = stateless(repo, 'quick', { BEGIN: changes(LOST_DATA) });
  const late = stateless(repo, 'late', { BEGIN: slow(approve()) });
  const args = ['review', '--feedback-to', 'plan.md', ...quick.flags, ...late.flags];
  return {
    repo,
    isWhole: keepsThePlan(repo),
    async play(run) {
      const result = await run(() => args);
      expect(result).toMatchObject({ code: 1, json: { round: 1, findings: [{ id: 'F1' }] } });
      expect((await repo.json('status', 'main')).verdicts).toMatchObject([{ cycle: 1, verdict: 'rejected' }]);
      expect(repo.read('plan.md').match(/^## Consultation/gm)).toHaveLength(1);
    },
  };
}

async function respond() {
  const repo = await reviewedPlan();
  const file = repo.write(
    'answers.md',
    '## F1\nAnswer: rebutted: It is a copy.\n\n## F2\nAnswer: deferred: One user only.\n',
  );
  return {
    repo,
    isWhole: keepsThePlan(repo),
    async play(run) {
      await run(() => (existsSync(file) ? ['respond', 'plan', '--file', file] : null));
      const { findings } = await repo.json('show', 'plan');
      expect(findings.map(({ state, answers }) => [state, answers.length])).toEqual([
        ['rebutted', 1],
        ['deferred', 1],
      ]);
      expect(repo.read('plan.md')).toMatch(/It is a copy.*One user only/s);
    },
  };
}

async function verdict() {
  const repo = await reviewedPlan();
  const cycles = () => (repo.exists('cycles') ? readdirSync(repo.path('cycles')) : []);
  return {
    repo,
    isWhole() {
      for (const name of cycles().filter((one) => one.endsWith('.md')))
        expect(repo.read(`cycles/${name}`)).toMatch(/Reason \d+\./);
    },
    async play(run) {
      let attempt = 0;
      const reported = [];
      for (let turn = 0; turn < 2; turn++) {
        await run(() => ['verdict', 'plan', 'reject', '--message', `Reason ${++attempt}.`, '--cycles', 'cycles']);
        reported.push(`Reason ${attempt}.`);
      }
      const { verdicts } = await repo.json('status', 'plan');
      expect(verdicts.map(({ cycle }) => cycle)).toEqual(verdicts.map((_, at) => at + 1));
      expect(verdicts.map(({ message }) => message)).toEqual(expect.arrayContaining(reported));
      const filed = cycles().map((name) => repo.read(`cycles/${name}`));
      for (const reason of reported) expect(filed.join('')).toContain(reason);
    },
  };
}

async function decide() {
  const repo = repository({ 'plan.md': PLAN });
  const choice = { ...LOST_DATA, needs_person: true };
  await repo.gainsay('review', 'plan.md', ...model(repo, 'a', changes(choice)).flags);
  return {
    repo,
    isWhole: keepsThePlan(repo),
    async play(run) {
      expect(await run(() => ['decide', 'plan', 'F1', 'Keep the orders for a year.'])).toMatchObject({ code: 0 });
      const [{ state, answers }] = (await repo.json('show', 'plan')).findings;
      expect([state, answers.length]).toEqual(['decided', 1]);
      expect(repo.read('plan.md').match(/Keep the orders for a year/g)).toHaveLength(1);
      expect(await repo.json('gate', 'plan.md')).toMatchObject({ open: false });
    },
  };
}

async function sync() {
  const repo = await reviewedPlan();
  repo.git('clone', '-q', '--bare', '.', '../remote.git');
  repo.git('remote', 'add', 'origin', repo.path('../remote.git'));
  repo.git('clone', '-q', '../remote.git', '../other');
  const other = repo.at('../other');
  await other.gainsay('verdict', 'elsewhere', 'approve');
  await other.gainsay('sync');
  return {
    repo,
    isWhole: keepsThePlan(repo),
    // The remote is another machine, whose git does not die with ours.
    sparesChildren: true,
    async play(run) {
      expect(await run(() => ['sync'])).toMatchObject({ code: 0 });
      await other.gainsay('sync');
      for (const clone of [repo, other])
        expect((await clone.json('status')).cases.map((one) => one.case).sort()).toEqual(['elsewhere', 'plan']);
    },
  };
}

function consult() {
  const repo = repository(FILES);
  const author = stateless(repo, 'author', {
    '"self_resolvable"': { self_resolvable: ['F1'], decisions: [] },
    '"applied"': revision(['F1']),
    '"out_of_scope"': DRAFT,
    '"known_knowns"': NO_QUESTION,
  });
  const reviewer = stateless(repo, 'a', {
    'Handle point 1': reply(5, 'APPROVED'),
    BEGIN: reply(3, 'REVISE', ['No header row']),
  });
  const start = ['consult', 'Add CSV export', '--author', author.spec, ...reviewer.flags];
  const resume = ['consult', '--resume', 'add-csv-export'];
  return {
    repo,
    isWhole: () => expect(statusOf(repo)).toBe(''),
    async play(run) {
      let result = await run(() => start);
      if (result.json.error?.message.includes('--resume')) result = await run(() => resume);
      expect(result.json).toMatchObject({ step: { kind: 'question' } });
      const answer = ['answer', 'add-csv-export', '1', '--step', result.json.step.id];
      result = await run(() => answer);
      if (result.json.error?.code === 'stale-step') result = await run(() => resume);
      expect(result).toMatchObject({ code: 0, json: { stop_reason: 'approved' } });
      expect(repo.read(result.json.plan).match(/Handle point 1/g)).toHaveLength(1);
    },
  };
}

function consolidate() {
  const repo = project();
  const author = stateless(repo, 'author', { BEGIN: proposal() });
  return {
    repo,
    isWhole() {
      if (repo.read(SPEC) === ORIGINAL) expect(repo.exists(FINDINGS)).toBe(true);
      else expect([addedLines(repo).length, repo.read(SIDECAR)]).toEqual([1, ORIGINAL]);
    },
    async play(run) {
      expect(await run(() => ['consolidate', '--author', author.spec])).toMatchObject({ code: 4 });
      expect([addedLines(repo).length, repo.exists(FINDINGS)]).toEqual([1, false]);
    },
  };
}

async function receive() {
  const repo = await reviewedShop();
  const untouched = repo.read('src/name.js');
  const author = stateless(repo, 'author', {
    '"review_reason"': fixStep(),
    '"rulings"': ANSWERS.assess,
  });
  return {
    repo,
    isWhole: () => expect(repo.read('src/name.js')).toBe(untouched),
    async play(run) {
      const result = await run(() => ['receive', '--author', author.spec, ...CHECK]);
      expect(result).toMatchObject({ code: 0, json: { status: 'Resolved' } });
      expect(problems(repo, result.json)).toEqual([]);
      expect((await repo.json('show', 'cart', 'F1')).findings[0].answers).toContainEqual(
        expect.objectContaining({ proof: expect.objectContaining({ kind: 'proven' }) }),
      );
    },
  };
}

async function prove() {
  const { repo } = await reviewedDefect();
  const author = stateless(repo, 'writer', { BEGIN: reproduction() });
  return {
    repo,
    isWhole: () => expect([statusOf(repo), repo.read('m.js')]).toEqual(['', BUGGY]),
    async play(run) {
      const result = await run(() => ['prove', '--author', author.spec]);
      expect(result).toMatchObject({ code: 1, json: { findings: [{ id: 'F1', state: 'open', proof: 'reproduced' }] } });
      expect((await repo.json('show', 'feat', 'F1')).findings[0].answers).toHaveLength(1);
    },
  };
}

export const SCENARIOS = { review, prove, respond, decide, verdict, sync, consult, consolidate, receive };
