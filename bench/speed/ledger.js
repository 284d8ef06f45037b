import { loadSource } from '../source.js';
import { bareNode, medians, must, repository, reviewer } from './repository.js';
import { APPROVAL, changes } from './samples.js';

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

  const store = findRepository(repo.dir, repo.env);
  const [{ events }] = viewLedger(store).named('plan');
  must(events.length === 10, 'ten events in a case');
  await append(store, (transaction) => {
    for (let number = 1; number < cases; number++) copyCase(transaction, events, `plan-${number}`);
  });
  must(repo.run('gate', 'plan.md').result.open, 'an open gate');
  must(repo.run('status', `plan-${cases - 1}`).result.verdicts.length === 2, 'whole copies');
  return repo;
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
      detail: `${onSmall.toFixed(0)} ms against ${node.toFixed(0)} ms`,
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
