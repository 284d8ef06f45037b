import type { Case, Finding, Round } from '../../core/case.js';
import { citePlace, otherClaimText, ranked, summarizeFinding } from '../../core/finding.js';
import { oneLine } from '../../core/text.js';
import { findCatalogueName } from './catalogue.js';
import type { FindingsFile, FlywheelFinding, Priority } from './findings.js';

const PRIORITY = { blocker: 'P1', major: 'P2', minor: 'P3', question: 'question' } as const;

/** One of a case's findings in Flywheel's terms. One that needs a person is both a finding and a question. */
export interface Translated {
  source: Finding;
  finding: FlywheelFinding | null;
  question: string | null;
  ratings: { reviewer: string; severity: Priority | 'question' }[];
}

export function translateOpenFindings(kase: Case): Translated[] {
  const open = kase.findings.filter(({ state }) => state === 'open');
  return translateFindings(kase, open);
}

export function translateFindings(kase: Case, findings: Finding[]): Translated[] {
  return ranked(findings).map((source) => {
    const { title, severity, location, path, line, why, fix, needs_person, also } = summarizeFinding(source);
    const latest = source.claims.filter(({ round }) => round === source.claims.at(-1)?.round);
    // If any reviewer names a failure from Flywheel's catalogue, their words come first.
    const failure = [why, ...latest.map((claim) => claim.why)].find(findCatalogueName) ?? why;
    const others = also.map((other) => otherClaimText(other));
    const priority = PRIORITY[severity];
    const named = title.trim() || source.label;
    return {
      source,
      finding:
        priority === 'question'
          ? null
          : {
              title: named,
              severity: priority,
              location: location || (path && citePlace(path, line)) || kase.label,
              failure: [failure.trim() || named, ...(failure === why ? [] : [why]), ...others].join('\n').trim(),
              fix: fix.trim() || 'The reviewer proposed no fix.',
            },
      question:
        priority === 'question' || needs_person
          ? oneLine([why.includes(named) ? why : `${named} ${why && `(${why})`}`, ...others].join(' '))
          : null,
      ratings: latest.map((claim) => ({ reviewer: claim.reviewer, severity: PRIORITY[claim.severity] })),
    };
  });
}

/** Whether a round's lack of findings means anything. */
export function isConclusive(round: Round | undefined): round is Round {
  return round?.outcome === 'approved' || round?.outcome === 'changes';
}

/** The text of `review.findings.json`. */
export function writeFindingsFile(open: Translated[]): string {
  const file: FindingsFile = {
    schema_version: 1,
    findings: open.flatMap(({ finding }) => finding ?? []),
    open_questions: open.flatMap(({ question }) => question ?? []),
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}
