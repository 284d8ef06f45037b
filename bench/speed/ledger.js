import { loadSource } from '../source.js';
import { bareNode, medians, must, repository, reviewer } from './repository.js';
import { APPROVAL, changes, sourceFiles } from './samples.js';

const PLAN = '# Plan\n\n1. Drop the orders table.\n2. Run `npm test` to verify.\n';
const FINDING = { title: 'Orders are lost', severity: 'major', quote: 'Drop the orders table.', why: 'No backup.' };
const RUNS = 41;

const { append, findRepository, newCaseName, sha256, viewLedger } = await loadSource(
  'ledger/append',
  'ledger/view',
  'git/repository',
  'core/case',
  'core/text',
);

/** One real case of ten events (two rounds and an answer), and copies of it on other files. */
async function repositoryWith(cases) {
  const repo = repository({ 'plan.md': PLAN });
  const model = reviewer('a', changes([FINDING]));
  const review = () => repo.run('review', 'plan.md', '--feedback', 'off', ...model.flags);
  review();
  repo.write({ 'plan.md': PLAN.replace('Drop', 'Back up') });
  repo.run('respond', 'plan', 'F1', '--addressed', 'It is backed up now.');
  model.say(APPROVAL);
  review();

  must((await copyCases(repo, 'plan', cases)) === 10, 'ten events in a case');
  must(repo.run('gate', 'plan.md').result.open, 'an open gate');
  must(repo.run('status', `plan-${cases}`).result.verdicts.length === 2, 'whole copies');
  return repo;
}

/** Copies a case until there are `count` of it, and gives the number of events in each. */
async function copyCases(repo, slug, count) {
  const store = findRepository(repo.dir, repo.env);
  const [{ events }] = viewLedger(store).named(slug);
  await append(store, (transaction) => {
    for (let number = 2; number <= count; number++) copyCase(transaction, events, `${slug}-${number}`);
  });
  return events.length;
}

function copyCase(transaction, events, slug) {
  const draft = transaction.draft(newCaseName(slug, null));
  const ids = new Map();
  for (const { v, case: _, slug: __, clock, after, at, by, id, ...body } of events) {
    const text = JSON.stringify(body)
      .replaceAll('plan.md', `${slug}.md`)
      .replace(/\b[0-9a-f]{64}\b/g, (digest) => sha256(digest + slug))
      .replace(/\b[0-9a-f]{32}\b/g, (earlier) => ids.get(earlier) ?? earlier);
    ids.set(id, draft.add(JSON.parse(text))[0].id);
  }
}

export async function* largeLedger() {
  const [small, large] = [await repositoryWith(1000), await repositoryWith(10_000)];
  for (const [name, args] of [
    ['`status CASE`', ['status', 'plan']],
    ['`gate FILE`', ['gate', 'plan.md']],
  ]) {
    const [node, onSmall, onLarge] = medians(
      RUNS,
      bareNode,
      () => small.time(...args),
      () => large.time(...args),
    );
    yield {
      measure: `${name} against \`node -e 0\`, with 1,000 cases and 10,000 events`,
      value: onSmall / node,
      limit: 3,
      unit: '×',
      detail: `${onSmall.toFixed(0)} ms against ${node.toFixed(0)} ms; ${small.countGit(...args)} git processes`,
    };
    yield {
      measure: `${name} with ten times that ledger`,
      value: onLarge / onSmall,
      limit: 1.3,
      unit: '×',
      detail: `${onLarge.toFixed(0)} ms`,
    };
  }
}

/** An approved branch with a commit and an uncommitted edit. */
export function* changeGate() {
  const repo = repository({ 'README.md': '# Shop\n' });
  repo.git('checkout', '-qb', 'feature');
  repo.commit(sourceFiles(500));
  repo.write({ 'README.md': '# Shop\n\nIt sells things.\n' });
  repo.run('review', ...reviewer('a', APPROVAL).flags);
  must(repo.run('gate').result.open, 'an open gate');
  const [node, gate] = medians(RUNS, bareNode, () => repo.time('gate'));
  yield {
    measure: '`gate` on a change of six files, against `node -e 0`',
    value: gate / node,
    limit: 4,
    unit: '×',
    detail: `${gate.toFixed(0)} ms against ${node.toFixed(0)} ms; ${repo.countGit('gate')} git processes`,
  };
}

/** Each finished case changed the file that is now edited again, and was approved with a minor finding left open. */
async function trunkWith(cases) {
  const version = (number) => ({ 'total.js': `export const total = ${number};\n` });
  const repo = repository(version(1));
  repo.write(version(2));
  const nit = { title: 'The total has no unit', severity: 'minor', path: 'total.js', line: 1, why: 'It is unclear.' };
  repo.run('review', '--feedback', 'off', ...reviewer('a', { ...APPROVAL, findings: [nit] }).flags);
  await copyCases(repo, 'main', cases);
  repo.commit(version(2));
  repo.commit(version(3));
  repo.write(version(4));
  const { ms, result } = repo.run('gate');
  must(!result.open && result.in_the_way.length === 1, 'only a review to be missing');
  return { repo, firstMs: ms };
}

export async function* busyTrunk() {
  const [few, many] = [await trunkWith(1), await trunkWith(1000)];
  const [onFew, onMany] = medians(
    11,
    () => few.repo.time('gate'),
    () => many.repo.time('gate'),
  );
  yield {
    measure: '`gate` on a trunk with 1,000 finished cases, against one',
    value: onMany / onFew,
    limit: 1.5,
    unit: '×',
    detail: `${onMany.toFixed(0)} ms against ${onFew.toFixed(0)} ms; ${many.firstMs.toFixed(0)} ms to note them all`,
  };
}
