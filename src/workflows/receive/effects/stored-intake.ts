import type { RulingVerdict } from '../../../core/ruling.js';
import type { Run } from '../../../core/run.js';
import type { Item } from '../../../formats/report/model.js';
import type { Intake } from '../flow/contract.js';
import type { IncomingFinding } from '../flow/model.js';

/** Versions 1 and 2 stored a report's items, and the rest of what they knew in tables by item id. */
interface EarlyIntake extends Omit<Intake, 'incoming'> {
  items: (Omit<Item, 'kind'> & { kind: keyof typeof KINDS })[];
  faults: Record<string, IncomingFinding['aspect']>;
  settled: Record<string, { item: string; verdict: RulingVerdict }>;
  findings: Record<string, string>;
  foreign_ids: Record<string, string>;
  for_person: string[];
}

const KINDS = { finding: 'defect', 'test-gap': 'test-gap', area: 'unreviewed', intake: 'review-fault' } as const;

/** The input of a run of any version, in today's shape. */
export function readIntake({ version, input }: Run): Intake {
  if (version > 2) return input as Intake;
  const { items, faults, settled, findings, foreign_ids, for_person, ...rest } = input as EarlyIntake;
  const incoming = items.map(({ id, kind, severity, origins, ...words }) => ({
    ...words,
    kind: KINDS[kind],
    severity: severity ?? 'question',
    reviewers: origins,
    id: findings[id],
    foreign_id: foreign_ids[id],
    needs_person: for_person.includes(id),
    settled: settled[id] && { report_id: settled[id].item, verdict: settled[id].verdict },
    report_id: id,
    aspect: faults[id],
  }));
  return { ...rest, incoming };
}

/** The files that a run writes, which are not part of the work tree that it watches. */
export function reportPaths({ draft, resolution, post_review }: Intake): string[] {
  return [...(draft ? [draft.path] : []), resolution.path, post_review.path];
}
