import type { Claim } from '../../../core/events.js';
import { nextNumber } from '../../../core/labels.js';
import { subjectPlace } from '../../../core/subject.js';
import { sha256 } from '../../../core/text.js';
import type { Item } from '../../../formats/report/model.js';
import { decideByAnswer } from '../../../verdicts/decide.js';
import type { EffectHandlers } from '../../runner/driver.js';
import type { Intake, ReceiveEffects } from '../flow/contract.js';
import { currentChange } from './checkout-state.js';

/** The id of the finding that an item becomes, given its foreign id, or failing that its key or its words. */
export function outsideFindingId(key: string): string {
  return sha256(`receive\n${key}`).slice(0, 32);
}

/** An item from outside becomes a finding once, however often its review is received. */
export const fileItems: EffectHandlers<ReceiveEffects>['file-items'] = async ({ report, items }, context) => {
  const { run, alongside, workspace } = context;
  const change = await currentChange(workspace);
  const about = change ? { digest: change.digest, place: subjectPlace(change) } : undefined;
  const { foreign_ids, post_review } = run.input as Intake;
  const findingId = ({ id, key, title, text }: Item): string => {
    const foreign = report === post_review.id ? undefined : foreign_ids[id];
    return outsideFindingId(foreign ?? key ?? `${title}\n${text}`);
  };
  alongside((draft) => {
    const { findings } = draft.kase;
    const known = new Set(findings.map(({ id }) => id));
    const first = nextNumber(findings.map(({ number }) => number));
    const fresh = new Map(items.map((item) => [findingId(item), item] as const).filter(([id]) => !known.has(id)));
    const raised = [...fresh].map(([finding, item], index) => ({
      finding,
      number: first + index,
      claims: [toClaim(item, index + 1)],
    }));
    if (raised.length > 0) draft.add({ type: 'findings.imported', source: report, raised, about });
  });
  return Object.fromEntries(items.map((item) => [item.id, findingId(item)]));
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

function toClaim({ title, severity, path, line, text, origins }: Item, position: number): Claim {
  return {
    title,
    severity: severity ?? 'question',
    path,
    line,
    quote: null,
    why: text,
    fix: '',
    needs_person: false,
    reviewer: origins[0] || 'report',
    position,
    grounding: 'none',
  };
}
