import type { Case, Finding, Round } from '../../core/case.js';
import { type FindingSummary, otherClaimText, summarizeFinding } from '../../core/finding.js';
import { makeFingerprinter } from '../../core/fingerprint.js';
import { SEVERITIES, type Severity } from '../../core/review.js';
import { listFiles, type Subject } from '../../core/subject.js';
import { oneLine, printable } from '../../core/text.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

/** Code scanning knows the levels `error`, `warning` and `note`. */
const RULES: Record<Severity, { level: string; text: string }> = {
  blocker: { level: 'error', text: 'A defect that must be mended before this goes ahead' },
  major: { level: 'error', text: 'A defect that should be mended' },
  minor: { level: 'warning', text: 'A small defect' },
  question: { level: 'note', text: 'Something that a reviewer could not settle' },
};

const HELP =
  'Fix it, or answer it with "gainsay respond CASE FINDING". The alert closes once an export leaves the finding out. ' +
  'Dismissing the alert does not open the gate.';

/**
 * A SARIF 2.1.0 log that code scanning accepts. Code scanning ignores suppressions, so a finding that has an answer is
 * left out, unless a reviewer still holds to it.
 */
export function writeSarif(kase: Case, findings: Finding[], round: Round | undefined): object {
  const fingerprint = makeFingerprinter(kase);
  const subject = round?.subject ?? kase.subject;
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: RULES[id].text },
    fullDescription: { text: `${RULES[id].text}. A reviewer raised it in Gainsay, with the severity "${id}".` },
    help: { text: HELP },
    defaultConfiguration: { level: RULES[id].level },
  }));
  const results = findings
    .filter(({ state, disputed }) => state === 'open' || disputed)
    .map((finding) => {
      const summary = summarizeFinding(finding);
      const { severity, reviewers, grounding } = summary;
      const { state, label } = finding;
      return {
        ruleId: severity,
        ruleIndex: SEVERITIES.indexOf(severity),
        level: RULES[severity].level,
        message: { text: resultMessage(summary) },
        locations: resultLocations(summary, subject),
        // Code scanning reads only the first. A hash of the line would make one alert of two findings on it.
        partialFingerprints: {
          primaryLocationLineHash: `${fingerprint(finding).slice(0, 16)}:1`,
          'gainsay/v1': fingerprint(finding),
        },
        properties: { finding: label, severity, state, reviewers, grounding },
      };
    });
  // A round that came to nothing must not read as a clean scan.
  const executionSuccessful = round ? round.outcome === 'approved' || round.outcome === 'changes' : results.length > 0;
  const run = {
    tool: { driver: { name: 'Gainsay', version: GAINSAY_VERSION, rules } },
    invocations: [{ executionSuccessful }],
    results,
    properties: { case: kase.label, round: round?.number, outcome: round?.outcome, digest: subject?.digest },
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

/** `[words](target)` in a message is a link, so a space goes between the two. */
function resultMessage({ title, why, fix, path, line, side, grounding, also }: FindingSummary): string {
  const parts = [
    oneLine(title),
    why,
    fix && `Fix: ${fix}`,
    ...also.map((other) => otherClaimText(other)),
    path === null && 'The reviewer named no file.',
    side === 'old' && `It is about line ${line} as it was before the change.`,
    grounding === 'missing' && 'What the reviewer cites is not in the reviewed files.',
  ];
  return printable(parts.filter(Boolean).join('\n\n')).replaceAll('](', '] (');
}

/** Code scanning needs a file and a line. A finding with no file goes on the first one, and one with no line on line 1. */
function resultLocations({ path, line, side, quote, grounding }: FindingSummary, subject: Subject | null): object[] {
  const file = path || (subject && listFiles(subject)[0]) || '.';
  const encoded = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  const isPlaced = path && side !== 'old' && grounding !== 'missing' && Number.isInteger(line) && Number(line) >= 1;
  const region = isPlaced ? { startLine: line, snippet: quote ? { text: quote } : undefined } : { startLine: 1 };
  return [
    { physicalLocation: { artifactLocation: { uri: file.startsWith('/') ? `file://${encoded}` : encoded }, region } },
  ];
}
