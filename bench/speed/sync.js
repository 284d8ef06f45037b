import { execFileSync } from 'node:child_process';
import { loadSource } from '../source.js';
import { medians, must, repository } from './repository.js';

const RUNS = 11;
const NEW_EVENTS = 10;
const BRANCH = 'refs/heads/gainsay-ledger';

const { documentDigest, eventFiles, eventId, newCaseName } = await loadSource(
  'ledger/layout',
  'core/case',
  'core/subject',
);

/** Gives a function that adds verdicts to the remote's ledger, each in a commit of its own and ten to a case. */
function makeWriter(remote) {
  let count = 0;
  let previous;
  function nextCommit(isFirstOfBatch) {
    const [slug, cycle] = [`plan-${Math.floor(count / 10)}`, (count % 10) + 1];
    const subject = { kind: 'document', digest: documentDigest(`Revision ${count}`), path: `${slug}.md` };
    const event = {
      ...{ v: 1, case: newCaseName(slug, subject).id, slug, clock: cycle, after: cycle > 1 ? [previous] : [] },
      ...{ at: new Date().toISOString(), by: 'Bench', type: 'verdict.recorded', cycle, verdict: 'approved', subject },
      ...{ source: { kind: 'person', override: false }, message: '', supersedes: [], repeats: null, carries: null },
    };
    const text = `${JSON.stringify(event)}\n`;
    previous = eventId(text);
    const files = eventFiles({ ...event, id: previous }, text).map(
      ({ path, content }) => `M 100644 inline ${path}\ndata ${content.length}\n${content}\n`,
    );
    const parent = isFirstOfBatch && count > 0 ? `from ${BRANCH}^0\n` : '';
    count++;
    return `commit ${BRANCH}\ncommitter Bench <bench@example.com> now\ndata 0\n${parent}${files.join('')}`;
  }
  return (events) => {
    const input = Array.from({ length: events }, (_, at) => nextCommit(at === 0)).join('');
    execFileSync('git', ['fast-import', '--quiet', '--date-format=now'], { cwd: remote.dir, env: remote.env, input });
  };
}

/** Gives a job that times one `sync` of new events, in a clone that has already synced `commits`. */
function prepareSync(commits) {
  const [remote, clone] = [repository({ 'plan.md': '# Plan\n' }), repository({ 'plan.md': '# Plan\n' })];
  execFileSync('git', ['remote', 'add', 'origin', remote.dir], { cwd: clone.dir, env: clone.env });
  const write = makeWriter(remote);
  const receive = (events) => {
    write(events);
    const { ms, result } = clone.run('sync');
    must(result.ok && result.received === events, `${events} sound events to arrive`);
    return ms;
  };
  receive(commits);
  return () => receive(NEW_EVENTS);
}

export async function* syncOfNewEvents() {
  const [onSmall, onLarge] = medians(RUNS, prepareSync(100), prepareSync(10_000));
  yield {
    measure: `\`sync\` of ${NEW_EVENTS} new events on a ledger of 10,000 commits, against one of 100`,
    value: onLarge / onSmall,
    limit: 1.5,
    unit: '×',
    detail: `${onLarge.toFixed(0)} ms against ${onSmall.toFixed(0)} ms`,
  };
}
