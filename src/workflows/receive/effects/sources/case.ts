import type { Case, Round } from '../../../../core/case.js';
import { GainsayError } from '../../../../core/errors.js';
import { collectVotes } from '../../../../core/round.js';
import type { Intake } from '../../flow/contract.js';
import { describeCoverage, listUnreviewedAreas, toIncoming } from '../round-report.js';
import { needsWork, type Received } from './received.js';

/** The open and the decided findings of one of our own cases. */
export function fromCase(kase: Case): Received {
  const { label, subject } = kase;
  const round = kase.rounds.findLast(({ outcome }) => outcome !== null);
  if (subject && subject.kind !== 'change') {
    throw new GainsayError(
      'not-a-code-review',
      `Case ${label} reviews ${subject.path}, not code. Answer its findings with "gainsay respond".`,
    );
  }
  const terminal = fromPostReviews(kase);
  // A person's decision on a finding of a terminal review is the explicit request that it needs.
  const findings = kase.findings.filter((one) => needsWork(one) && (!terminal.has(one.id) || one.state === 'decided'));
  if (findings.length === 0) refuseEmptyCase(kase, terminal);
  return {
    identity: reviewIdentity(kase, round),
    type: 'review notes',
    name: label,
    kase: label,
    findings: [
      ...toIncoming(findings).map((one, at) => ({ ...one, from_round: findings[at]?.claims[0]?.round !== null })),
      ...(round ? listUnreviewedAreas(round) : []),
    ],
    coverage: round?.subject.kind === 'change' ? describeCoverage(kase, round, round.subject) : {},
    references: round?.references ?? [],
  };
}

/** Until there is another round, naming a case means the review that it last received, whatever that came from. */
function reviewIdentity({ runs, events }: Case, round: Round | undefined): string {
  const run = runs.at(-1);
  const latest = events.findLast(({ id }) => id === run?.id || id === round?.id);
  return run?.workflow === 'receive' && latest?.id === run.id ? (run.input as Intake).identity : `round:${round?.id}`;
}

/** The report that each finding of a generation 1 review is in, by finding. They are received only on request. */
function fromPostReviews({ runs, events }: Case): Map<string, string> {
  const reports = runs.flatMap(({ workflow, input }) => (workflow === 'receive' ? (input as Intake).post_review : []));
  return new Map(
    events.flatMap((event) => {
      if (event.type !== 'findings.imported') return [];
      const report = reports.find(({ id }) => id === event.source);
      return report ? event.raised.map(({ finding }): [string, string] => [finding, report.path]) : [];
    }),
  );
}

/** Having nothing to receive must not pass for a clean review when it is not one. */
function refuseEmptyCase({ label, findings, rounds }: Case, terminal: Map<string, string>): void {
  const left = findings.find(({ id, state }) => state === 'open' && terminal.has(id));
  if (left) {
    throw new GainsayError(
      'terminal-review',
      `What is open in case ${label} comes from the review of its fixes, which is terminal. It is in ${terminal.get(left.id)}.`,
    );
  }
  if (findings.length === 0 && !rounds.some((round) => collectVotes(round).length > 0)) {
    throw new GainsayError(
      'not-a-review',
      `No model has reviewed case ${label}. Run "gainsay review", or name a file.`,
    );
  }
}
