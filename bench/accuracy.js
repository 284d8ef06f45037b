// Measures reply reading and grouping on labelled data. docs/replies.md and docs/grouping.md describe the data and the method.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadSource } from './source.js';

const FOLDS = 5;
const THRESHOLDS = Array.from({ length: 21 }, (_, step) => (5 + step) / 100);
const TARGETS = { verdicts: 0.92, counts: 0.95, precision: 0.92, f1: 0.89, mixedGroups: 1, joinedPairs: 0.9 };

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const share = (right, all) => `${right} of ${all} (${((100 * right) / all).toFixed(1)}%)`;

function measureReplies(folder, { readReply }) {
  const replies = readJson(join(folder, 'index.json')).map((label) => ({
    label,
    reading: readReply(readFileSync(join(folder, 'files', label.file), 'utf8')),
  }));
  const falseApprovals = replies.filter(
    ({ label, reading }) => reading.verdict === 'approve' && label.verdict !== 'approve',
  );
  const wrongVerdicts = replies.filter(({ label, reading }) =>
    label.hard.includes('conditional-approval') ? reading.verdict === 'approve' : reading.verdict !== label.verdict,
  );
  const countable = replies.filter(
    ({ label }) => label.findings !== null && label.verdict !== 'none' && !label.hard.includes('count-debatable'),
  );
  const wrongCounts = countable.filter(({ label, reading }) => reading.findings.length !== label.findings);

  console.log('Replies');
  console.log(`  false approvals  ${falseApprovals.length}`);
  console.log(`  verdicts right   ${share(replies.length - wrongVerdicts.length, replies.length)}`);
  console.log(`  counts right     ${share(countable.length - wrongCounts.length, countable.length)}`);
  for (const { label, reading } of wrongVerdicts) {
    console.log(`  ${label.file}: read as ${reading.verdict}, labelled ${label.verdict}`);
  }
  for (const { label, reading } of wrongCounts) {
    console.log(`  ${label.file}: ${reading.findings.length} findings, labelled ${label.findings}`);
  }
  return (
    falseApprovals.length === 0 &&
    1 - wrongVerdicts.length / replies.length >= TARGETS.verdicts &&
    1 - wrongCounts.length / countable.length >= TARGETS.counts
  );
}

function subsets(items, size) {
  if (size === 0) return [[]];
  return items.flatMap((item, at) => subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));
}

/** Counts the pairs, from two reviewers, in which both findings match a known issue. */
function tally(findings, groups) {
  const groupOf = new Map(groups.flatMap((group) => group.map((index) => [findings[index], group])));
  const counts = { right: 0, wrong: 0, missed: 0 };
  for (const [one, other] of subsets(
    findings.filter(({ issues }) => issues.length > 0),
    2,
  )) {
    if (one.reviewer === other.reviewer) continue;
    const together = one.issues.some((issue) => other.issues.includes(issue));
    if (groupOf.get(one) === groupOf.get(other)) counts[together ? 'right' : 'wrong']++;
    else if (together) counts.missed++;
  }
  return counts;
}

function score(tallies) {
  const [right, wrong, missed] = ['right', 'wrong', 'missed'].map((kind) =>
    tallies.reduce((sum, counts) => sum + counts[kind], 0),
  );
  return {
    precision: right / (right + wrong),
    recall: right / (right + missed),
    f1: (2 * right) / (2 * right + wrong + missed),
  };
}

/** Each fold of pull requests is scored at the threshold with the best F1, at a least precision, on the others. */
function crossValidated(panels, leastPrecision) {
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    const training = panels.filter((panel) => panel.fold !== fold);
    const merits = THRESHOLDS.map((_, step) => {
      const { precision, f1 } = score(training.map(({ swept }) => swept[step]));
      return precision >= leastPrecision ? f1 : 0;
    });
    const step = merits.indexOf(Math.max(...merits));
    return {
      threshold: THRESHOLDS[step],
      tallies: panels.filter((panel) => panel.fold === fold).map(({ swept }) => swept[step]),
    };
  });
  return { ...score(folds.flatMap(({ tallies }) => tallies)), thresholds: folds.map(({ threshold }) => threshold) };
}

function measureDuplicates(file, { groupFindings, linksBetween, linkedGroups }) {
  const pulls = readJson(file);
  const panels = pulls.flatMap((pull, number) =>
    subsets([...new Set(pull.findings.map(({ reviewer }) => reviewer))], 3).map((reviewers) => {
      const findings = pull.findings.filter(({ reviewer }) => reviewers.includes(reviewer));
      const unlabelled = findings.map(({ reviewer, text }) => ({ reviewer, text }));
      const links = linksBetween(unlabelled);
      const matched = findings.filter(({ issues }) => issues.length > 0);
      return {
        matchedOnly: tally(matched, groupFindings(matched.map(({ reviewer, text }) => ({ reviewer, text })))),
        fold: number % FOLDS,
        shipped: tally(findings, groupFindings(unlabelled)),
        swept: THRESHOLDS.map((threshold) => tally(findings, linkedGroups(unlabelled, links, threshold))),
      };
    }),
  );
  const shipped = score(panels.map((panel) => panel.shipped));
  const figures = ({ precision, recall, f1 }) =>
    `precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F1 ${f1.toFixed(3)}`;

  console.log(`Duplicates (${pulls.length} pull requests, ${panels.length} panels of three)`);
  console.log(`  as shipped       ${figures(shipped)}`);
  console.log(`  matched only     ${figures(score(panels.map((panel) => panel.matchedOnly)))}`);
  for (const leastPrecision of [TARGETS.precision, 0.95]) {
    const validated = crossValidated(panels, leastPrecision);
    const tuning = `tuned for precision ${leastPrecision}: ${validated.thresholds.join(', ')}`;
    console.log(`  cross-validated  ${figures(validated)} (${tuning})`);
  }
  return shipped.precision >= TARGETS.precision && shipped.f1 >= TARGETS.f1;
}

/** Counts the groups that hold two problems, and the pairs from two reviewers that describe one and are joined. */
function measureProblems(file, { groupFindings }) {
  const changes = readJson(file);
  const counts = { groups: 0, mixed: 0, pairs: 0, joined: 0 };
  for (const { findings } of changes) {
    const unlabelled = findings.map(({ reviewer, title, why, path, line }) => ({
      ...{ reviewer, text: `${title}\n${why}` },
      ...{ path: path ?? undefined, line: line ?? undefined },
    }));
    const groups = groupFindings(unlabelled).map((indices) => indices.map((index) => findings[index]));
    // A finding that covers two problems has no number, and counts neither way.
    const labelled = (some) => some.filter(({ problem }) => problem !== null);
    const isPair = ([one, other]) => one.problem === other.problem && one.reviewer !== other.reviewer;
    const countPairs = (some) => subsets(labelled(some), 2).filter(isPair).length;
    counts.pairs += countPairs(findings);
    for (const group of groups) {
      counts.groups++;
      counts.joined += countPairs(group);
      if (new Set(labelled(group).map(({ problem }) => problem)).size > 1) counts.mixed++;
    }
  }
  console.log(`Problems (${changes.length} changes, with paths and lines)`);
  console.log(`  mixed groups     ${counts.mixed} of ${counts.groups}`);
  console.log(`  pairs joined     ${share(counts.joined, counts.pairs)}`);
  return counts.mixed <= TARGETS.mixedGroups && counts.joined / counts.pairs >= TARGETS.joinedPairs;
}

// npm runs scripts from the package's root, and says in INIT_CWD where it was called.
const data = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '');
const NEEDED = ['replies/index.json', 'duplicates.json', 'escaped-defects.json'];
if (!NEEDED.every((name) => existsSync(join(data, name)))) {
  console.error(`${data} must hold ${NEEDED.join(', ')}.\nUsage: npm run bench:accuracy -- DATA_FOLDER`);
  process.exit(2);
}
const product = await loadSource('review/read/read-reply', 'review/group/group-findings', 'review/group/links');
const met = [
  measureReplies(join(data, 'replies'), product),
  measureDuplicates(join(data, 'duplicates.json'), product),
  measureProblems(join(data, 'escaped-defects.json'), product),
].every(Boolean);
console.log(met ? 'Every target is met.' : 'A target is missed.');
process.exitCode = met ? 0 : 1;
