import { record } from '../../../cases/record.js';
import type { Claim } from '../../../core/events.js';
import { nextFindingNumber, summarizeFinding } from '../../../core/finding.js';
import { isAtLeast, type Severity } from '../../../core/review.js';
import { subjectPlace } from '../../../core/subject.js';
import { sha256 } from '../../../core/text.js';
import type { Draft } from '../../../ledger/append.js';
import { decideByAnswer } from '../../../verdicts/decide.js';
import type { EffectHandlers } from '../../runner/driver.js';
import type { ReceiveEffects } from '../flow/contract.js';
import type { IncomingFinding } from '../flow/model.js';
import { addReportIds } from '../reports/items.js';
import { branchPlace, currentChange } from './branch-case.js';
import { readIntake } from './stored-intake.js';

/** The id of a finding from outside, given whatever tells it from others. */
export function outsideFindingId(identity: string): string {
  return sha256(`receive\n${identity}`).slice(0, 32);
}

/** A finding from outside is recorded once, however often its review is received. So this may safely be repeated. */
export const fileFindings: EffectHandlers<ReceiveEffects>['file-findings'] = async ({ report, findings }, context) => {
  const { workspace, kase, run } = context;
  const { start } = readIntake(run);
  const change = await currentChange(workspace);
  // This is how the gate finds the case. With no change yet, it is found by its branch.
  const about = {
    digest: change?.digest ?? start.tree,
    place: change ? subjectPlace(change) : branchPlace(start.branch),
  };
  const ids = makeIds(findings);
  const labels = await record(workspace, (transaction) => {
    const draft = transaction.draft(kase);
    const known = new Set(draft.kase.findings.map(({ id }) => id));
    const first = nextFindingNumber(draft.kase);
    const fresh = new Map(findings.map((finding, index) => [ids[index] as string, finding]));
    const raised = [...fresh]
      .filter(([id]) => !known.has(id))
      .map(([id, finding], index) => ({ finding: id, number: first + index, claims: [toClaim(finding, index + 1)] }));
    if (raised.length > 0) draft.add({ type: 'findings.imported', source: report, raised, about });
    return new Map(draft.kase.findings.map(({ id, label }) => [id, label]));
  });
  const named = findings.map((finding, index) => {
    const id = ids[index] as string;
    return { ...finding, id, label: labels.get(id) as string };
  });
  return addReportIds(named).map(({ id, label, report_id, key }) => ({ id, label, report_id, key }));
};

export function makeIds(findings: IncomingFinding[]): string[] {
  const uses = new Map<string, number>();
  return addReportIds(findings).map(({ id, foreign_id, identity, key, title, text }) => {
    const name = foreign_id ?? identity ?? key ?? `${title}\n${text}`;
    const count = (uses.get(name) ?? 0) + 1;
    uses.set(name, count);
    return id ?? outsideFindingId(count > 1 ? `${name}\n${count}` : name);
  });
}

export const answerFindings: EffectHandlers<ReceiveEffects>['answer-findings'] = (answers, { alongside, run }) => {
  alongside((draft) => {
    const latest = new Map(draft.kase.findings.map(({ id, disposition }) => [id, JSON.stringify(disposition)]));
    for (const { finding, disposition, severity, answer } of answers) {
      if (severity) raiseSeverity(draft, finding, severity, readIntake(run).resolution.id);
      const text = answer?.words ?? `Accepted this ruling: ${disposition.text}`;
      if (answer) decideByAnswer(draft, finding, { text, via: answer.via });
      if (latest.get(finding) !== JSON.stringify(disposition))
        draft.add({ type: 'finding.answered', finding, disposition });
    }
  });
};

/** A finding is as serious as its worst claim, so this repeats its claim with the new severity. It never lowers one. */
function raiseSeverity(draft: Draft, id: string, severity: Severity, source: string): void {
  const finding = draft.kase.findings.find((one) => one.id === id);
  if (!finding || isAtLeast(summarizeFinding(finding).severity, severity)) return;
  const { reviewers, also: _, ...words } = summarizeFinding(finding);
  const claim = { ...words, severity, needs_person: false, reviewer: reviewers[0] as string, position: 1 };
  draft.add({ type: 'findings.imported', source, raised: [{ finding: id, number: finding.number, claims: [claim] }] });
}

function toClaim({ title, severity, path, line, text, reviewers }: IncomingFinding, position: number): Claim {
  const unused = { quote: null, fix: '', needs_person: false, grounding: 'none' } as const;
  return { ...unused, title, severity, path, line, why: text, reviewer: reviewers[0] || 'report', position };
}
