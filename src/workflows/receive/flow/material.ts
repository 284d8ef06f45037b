import { stringify } from 'yaml';
import type { Intake } from './contract.js';
import type { Chain, ReceivedFinding } from './model.js';

/** Small enough for one careful answer, and large enough that most reviews are one batch. */
const BATCH_SIZE = 12;

export function batches<Member>(members: Member[]): Member[][] {
  return Array.from({ length: Math.ceil(members.length / BATCH_SIZE) }, (_, index) =>
    members.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  );
}

/** Data for a task, as YAML without its empty fields. An empty list gives no section. */
export function material(title: string, data: unknown[]): { title: string; text: string }[] {
  const present = (_: unknown, value: unknown): unknown =>
    value === null || (Array.isArray(value) && value.length === 0) ? undefined : value;
  const section = {
    title,
    // Every replay passes every earlier task, and only the pending one is ever read.
    get text() {
      return stringify(data, present, { lineWidth: 0, aliasDuplicateObjects: false });
    },
  };
  return data.length > 0 ? [section] : [];
}

export function describeClaim(finding: ReceivedFinding): Record<string, unknown> {
  const { label, kind, severity, title, path, line, text, settled } = finding;
  return {
    id: label,
    kind,
    severity,
    title,
    path,
    line,
    claim: text === title ? null : text,
    settled: settled?.verdict,
  };
}

/** What was reviewed, and whether the code still matches it. */
export function scopeMaterial({ scope, match, references = [] }: Intake): { title: string; text: string }[] {
  const { kind, description, baseline } = scope;
  return [
    ...material('Scope of the review', [{ kind, description, baseline, match_with_the_code_now: match }]),
    ...material(
      'References that the reviewers had, which you may read and cite by these paths',
      references.map(({ path }) => path),
    ),
  ];
}

export function chainMaterial(findings: { chains: Chain[] }[]): { title: string; text: string }[] {
  return material('Execution chains', [...new Set(findings.flatMap(({ chains }) => chains))]);
}
