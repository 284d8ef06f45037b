import type { Case, Finding, Round } from '../../../core/case.js';
import { GainsayError } from '../../../core/errors.js';
import { isHeldIn, otherClaimText, summarizeFinding } from '../../../core/finding.js';
import { collectReviews, unreviewedPaths } from '../../../core/round.js';
import type { ChangeSubject } from '../../../core/subject.js';
import { type Review, treesFingerprint } from '../../../formats/report/model.js';
import { writeReview } from '../../../formats/report/write/review.js';
import type { IncomingFinding } from '../flow/model.js';
import { addReportIds, toItems } from '../reports/items.js';
import { unreviewedArea } from './sources/received.js';

const SCOPE_KINDS = { work: 'working tree', staged: 'staged diff', commit: 'commit range' };

/** A round on a code change, as a canonical code-review report. The same round always has the same ids. */
export function roundReport(kase: Case, round: Round): string {
  const { subject } = round;
  if (subject.kind !== 'change') {
    throw new GainsayError(
      'not-a-code-review',
      `Case ${kase.label} reviews ${subject.path}, and a report is for a code change.`,
    );
  }
  const findings = kase.findings.filter((finding) => isHeldIn(finding, round.id));
  const items = toItems([...addReportIds(toIncoming(findings, round)), ...addReportIds(listUnreviewedAreas(round))]);
  const answers = findings.flatMap(({ state, disposition }, index) =>
    disposition && state !== 'open' ? [[items[index]?.id, `${state}. ${disposition.text}`]] : [],
  );
  return writeReview({
    ...describeCoverage(kase, round, subject),
    id: roundReportId(round),
    chain: roundReportId(round).replace('cr', 'rc'),
    path: 'Not recorded',
    at: round.at,
    parents: null,
    items,
    answers: Object.fromEntries(answers),
  });
}

export function roundReportId({ at, id }: Round): string {
  return `cr-${at.slice(0, 10).replaceAll('-', '')}-${id.slice(0, 12)}`;
}

type Coverage = Pick<Review, 'scope' | 'paths' | 'reviewers' | 'incomplete'>;

export function describeCoverage(kase: Case, round: Round, subject: ChangeSubject): Coverage {
  return {
    scope: {
      kind: SCOPE_KINDS[subject.form],
      description: `Case ${kase.label}, round ${round.label}: ${subject.branch} against ${subject.base_name}`,
      baseline: subject.base ?? `tree ${subject.old_tree}`,
      target: `tree ${subject.new_tree}`,
      fingerprint: treesFingerprint(subject.old_tree, subject.new_tree),
    },
    paths: subject.paths.map(({ path }) => path),
    reviewers: collectReviews(round).map(({ member, missing }) => ({
      name: member.name,
      complete: missing.length === 0,
    })),
    incomplete: round.outcome ? round.reason : 'the round has not finished',
  };
}

/** A finding's key comes from its first words, so it stays the same from round to round. */
export function toIncoming(findings: Finding[], round?: Round): (IncomingFinding & { label: string })[] {
  return findings.map(({ id, label, claims }) => {
    const lastInRound = claims.findLastIndex((claim) => claim.round === round?.id);
    const { severity, title, why, quote, fix, path, line, reviewers, also } = summarizeFinding({
      claims: lastInRound < 0 ? claims : claims.slice(0, lastInRound + 1),
    });
    const others = also.map((other) => otherClaimText(other));
    const text = [why, quote && `Quoted: ${quote}`, fix && `Suggested: ${fix}`, ...others].filter(Boolean).join('\n');
    const [first] = claims;
    const key_words = { entry: first?.path ?? undefined, contract: first?.fix || undefined, effect: first?.title };
    return { kind: 'defect', id, severity, title, text, path, line, reviewers, label, key_words };
  });
}

export function listUnreviewedAreas(round: Round): IncomingFinding[] {
  return unreviewedPaths(round).map((path) => ({
    ...unreviewedArea(path, 'No model reviewed all of this file.'),
    path,
  }));
}
