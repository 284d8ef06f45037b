import type { Claim } from '../../../core/events.js';
import { nextNumber } from '../../../core/labels.js';
import { subjectPlace } from '../../../core/subject.js';
import { sha256 } from '../../../core/text.js';
import { decideByAnswer } from '../../../verdicts/decide.js';
import type { EffectHandlers } from '../../runner/driver.js';
import type { ReceiveEffects } from '../flow/contract.js';
import type { IncomingFinding } from '../flow/model.js';
import { addReportIds } from '../reports/items.js';
import { currentChange } from './checkout-state.js';

/** The id of a finding from outside, given its foreign id, or failing that its key or its words. */
export function outsideFindingId(key: string): string {
  return sha256(`receive\n${key}`).slice(0, 32);
}

/** A finding from outside is recorded once, however often its review is received. */
export const fileFindings: EffectHandlers<ReceiveEffects>['file-findings'] = async (
  { report, findings: given },
  context,
) => {
  const { alongside, workspace } = context;
  const change = await currentChange(workspace);
  const about = change ? { digest: change.digest, place: subjectPlace(change) } : undefined;
  const filed = addReportIds(given).map((finding) => {
    const { id, foreign_id, key, title, text } = finding;
    return { ...finding, id: id ?? outsideFindingId(foreign_id ?? key ?? `${title}\n${text}`) };
  });
  alongside((draft) => {
    const { findings } = draft.kase;
    const known = new Set(findings.map(({ id }) => id));
    const first = nextNumber(findings.map(({ number }) => number));
    const fresh = new Map(filed.filter(({ id }) => !known.has(id)).map((one) => [one.id, one]));
    const raised = [...fresh].map(([finding, one], index) => ({
      finding,
      number: first + index,
      claims: [toClaim(one, index + 1)],
    }));
    if (raised.length > 0) draft.add({ type: 'findings.imported', source: report, raised, about });
  });
  return filed.map(({ id, report_id, key }) => ({ id, label: report_id, report_id, key }));
};

export const answerFindings: EffectHandlers<ReceiveEffects>['answer-findings'] = (answers, { kase, alongside }) => {
  alongside((draft) => {
    const latest = new Map(draft.kase.findings.map(({ id, disposition }) => [id, JSON.stringify(disposition)]));
    for (const { finding, disposition, acceptedVia: via } of answers) {
      if (via) decideByAnswer(draft, finding, { text: `Accepted this ruling: ${disposition.text}`, via });
      if (latest.get(finding) !== JSON.stringify(disposition))
        draft.add({ type: 'finding.answered', finding, disposition });
    }
  });
  const labels = new Map(kase.findings.map(({ id, label }) => [id, label]));
  return answers.map(({ finding }) => labels.get(finding) ?? finding);
};

function toClaim({ title, severity, path, line, text, reviewers }: IncomingFinding, position: number): Claim {
  return {
    title,
    severity,
    path,
    line,
    quote: null,
    why: text,
    fix: '',
    needs_person: false,
    reviewer: reviewers[0] || 'report',
    position,
    grounding: 'none',
  };
}
