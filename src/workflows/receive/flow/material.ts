import { stringify } from 'yaml';
import type { TaskMaterial } from '../../steps/step.js';
import type { Intake } from './contract.js';
import { isUnrated, listChains, type ReceivedFinding, type RuledFinding } from './model.js';

/** Small enough for one careful answer, and large enough that most reviews are one batch. */
export const BATCH_SIZE = 12;
const BATCH_LENGTH = 30_000;

/** A finding is never cut, so one that is longer than a batch may be has a batch to itself. */
export function batches<Member extends { text: string }>(findings: Member[]): Member[][] {
  const all: Member[][] = [];
  let length = 0;
  for (const finding of findings) {
    const last = all.at(-1);
    length += finding.text.length;
    if (last && last.length < BATCH_SIZE && length <= BATCH_LENGTH) last.push(finding);
    else {
      all.push([finding]);
      length = finding.text.length;
    }
  }
  return all;
}

/** Data for a task, as YAML without its empty fields. An empty list gives no section. */
export function material(title: string, data: unknown[], onRepeat?: TaskMaterial['onRepeat']): TaskMaterial[] {
  const present = (_: unknown, value: unknown): unknown =>
    value === null || (Array.isArray(value) && value.length === 0) ? undefined : value;
  const section = {
    title,
    onRepeat,
    // Every replay passes every earlier task, and only the pending one is ever read.
    get text() {
      return stringify(data, present, { lineWidth: 0, aliasDuplicateObjects: false });
    },
  };
  return data.length > 0 ? [section] : [];
}

export function describeClaim(finding: ReceivedFinding): Record<string, unknown> {
  const { label, kind, severity, title, path, line, text, settled, decision, reproduction } = finding;
  return {
    id: label,
    kind: kind === 'defect' ? null : kind,
    severity: isUnrated(finding) ? 'unrated' : severity,
    title,
    at: path && line ? `${path}:${line}` : path,
    claim: text === title ? null : text,
    settled: settled?.verdict,
    decision,
    reproduction,
  };
}

/** What was reviewed, and whether the code still matches it. */
export function scopeMaterial({ scope, match, references = [] }: Intake): TaskMaterial[] {
  const { description, baseline } = scope;
  return [
    ...material('Scope', [{ description, baseline, match_with_the_code_now: match }]),
    ...material(
      'References that the reviewers had, which you may read and cite by these paths',
      references.map(({ path }) => path),
    ),
  ];
}

export function chainMaterial(findings: RuledFinding[], onRepeat?: TaskMaterial['onRepeat']): TaskMaterial[] {
  return material('Execution chains', listChains(findings), onRepeat);
}

/** The findings with the author's own chains and rulings. A host that gave those rulings is not sent them again. */
export function recapMaterial(findings: RuledFinding[]): TaskMaterial[] {
  const rulings = findings.map((finding) => {
    const { verdict, action, evidence, next, reopen, challenge, fix } = finding;
    return { ...describeClaim(finding), verdict, action, evidence, next, reopen, challenge, fix };
  });
  return [...material('Findings, with your rulings', rulings, 'nothing'), ...chainMaterial(findings, 'nothing')];
}
