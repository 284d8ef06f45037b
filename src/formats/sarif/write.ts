import type { Case, Finding, Round } from '../../core/case.js';
import { type FindingSummary, otherClaimText, summarizeFinding } from '../../core/finding.js';
import { makeFingerprinter } from '../../core/fingerprint.js';
import { SEVERITIES, type Severity } from '../../core/review.js';
import type { Subject } from '../../core/subject.js';
import { listFiles } from '../../core/subject.js';
import { oneLine, printable } from '../../core/text.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const RULES: Record<Severity, { level: string; text: string }> = {
  blocker: { level: 'error', text: 'A defect that must be mended before this goes ahead' },
  major: { level: 'error', text: 'A defect that should be mended' },
  minor: { level: 'warning', text: 'A small defect' },
  question: { level: 'none', text: 'Something that a reviewer could not settle' },
};

/** A SARIF 2.1.0 log. An addressed finding is left out, and any other answer becomes a suppression. */
export function writeSarif(kase: Case, findings: Finding[], round: Round | undefined): object {
  const fingerprint = makeFingerprinter(kase);
  const subject = round?.subject ?? kase.subject;
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: RULES[id].text },
    defaultConfiguration: { level: RULES[id].level },
  }));
  const results = findings
    .filter(({ state }) => state !== 'addressed')
    .map((finding) => {
      const summary = summarizeFinding(finding);
      const { severity, reviewers, grounding } = summary;
      const { state, disposition, label } = finding;
      return {
        ruleId: severity,
        ruleIndex: SEVERITIES.indexOf(severity),
        kind: severity === 'question' ? 'review' : 'fail',
        level: RULES[severity].level,
        message: { text: resultMessage(summary) },
        locations: resultLocations(summary, subject),
        partialFingerprints: { 'gainsay/v1': fingerprint(finding) },
        suppressions:
          state === 'open' ? [] : [{ kind: 'external', status: 'accepted', justification: disposition?.text }],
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
function resultMessage({ title, why, fix, path, grounding, also }: FindingSummary): string {
  const parts = [
    oneLine(title),
    why,
    fix && `Fix: ${fix}`,
    ...also.map((other) => otherClaimText(other)),
    path === null && 'The reviewer named no file.',
    grounding === 'missing' && 'What the reviewer cites is not in the reviewed files.',
  ];
  return printable(parts.filter(Boolean).join('\n\n')).replaceAll('](', '] (');
}

/** Code scanning refuses a result without a location, so a finding about the whole goes on the first file. */
function resultLocations({ path, line, quote, grounding }: FindingSummary, subject: Subject | null): object[] {
  const file = path || (subject && listFiles(subject)[0]);
  if (!file) return [];
  const encoded = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  const isPlaced = path && grounding !== 'missing' && Number.isInteger(line) && Number(line) >= 1;
  const region = isPlaced ? { startLine: line, snippet: quote ? { text: quote } : undefined } : undefined;
  return [
    { physicalLocation: { artifactLocation: { uri: file.startsWith('/') ? `file://${encoded}` : encoded }, region } },
  ];
}
