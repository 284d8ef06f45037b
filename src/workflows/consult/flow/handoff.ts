import { basename, join } from 'node:path';
import { fenced, inline } from '../../../core/markdown.js';
import type { Ending } from '../../../core/run.js';
import { documentDigest } from '../../../core/subject.js';
import { oneLine, shellWord } from '../../../core/text.js';
import { listRequirements } from '../../../subjects/rules/requirements.js';
import type { CaseReport } from './contract.js';
import { describeTarget } from './policy.js';
import { stopReason } from './render-record.js';
import type { Consultation, PlanFinding } from './state.js';

export function exitEnding(state: Consultation): Ending {
  return {
    ok: false,
    text: `You exited, so there is no handoff. Everything is kept. To go on:\n\n${fenced(`gainsay consult --resume ${shellWord(state.folder)}`, 'sh')}`,
    data: { stop_reason: 'exited', handoff: null },
  };
}

/** The summary and the handoff state the same facts, from one list. */
export function handoffEnding(state: Consultation, kase: CaseReport): Ending {
  const plan = join(state.folder, 'plan.md');
  const latest = state.reviews.at(-1);
  const reviewed = latest?.provenance?.digest === documentDigest(state.plan ?? '');
  const handoff = [
    `Implement the plan at ${plan}`,
    '',
    'Read all of it first, and the files that it names under references/ in the same folder.',
    `${PLACE_OF_WORK} ${state.territory}`,
    "The plan's decisions are the client's: do not reopen them. If it cannot be built as written, stop and ask.",
    '',
    listFacts(state, kase, reviewed, oneLine),
  ].join('\n');
  const keeping = [
    'To keep the plan in the repository, with its references and its case:',
    fenced(
      `gainsay consult --resume ${shellWord(state.folder)} --save docs/plans/${shellWord(basename(state.folder))}.md`,
      'sh',
    ),
  ];
  return {
    ok: true,
    text: [
      '## Summary',
      `- Plan: ${inline(plan)}\n${listFacts(state, kase, reviewed, inline)}`,
      ...(kase.label ? keeping : []),
      renderHandoff(handoff, { path: plan, text: state.plan ?? '' }),
    ].join('\n\n'),
    data: {
      plan,
      rating: latest?.rating ?? null,
      target: state.target,
      stop_reason: state.stop,
      applied_comments: state.applied,
      unapplied_comments: listUnapplied(state).map(({ id, title, detail }) => ({ id, title, detail })),
      final_plan_reviewed: reviewed,
      plan_case: kase.label,
      gate_open: kase.gateOpen,
      handoff,
    },
  };
}

const PLACE_OF_WORK = 'The work belongs in';

/** The same handoff, for a plan that has been saved at `plan`. */
export function redirectHandoff(handoff: string, plan: string): string {
  const rest = handoff.slice(handoff.indexOf(`\n${PLACE_OF_WORK}`));
  return `Implement the plan at ${plan}\n\nRead all of it first, and the files that it names as references.${rest}`;
}

export function renderHandoff(handoff: string, plan: { path: string; text: string }): string {
  // `--against` refuses a plan that is all prose.
  const flag = listRequirements([plan]).length > 0 ? '--against' : '--ref';
  return [
    '## Handoff',
    'Nothing has been implemented. Give this prompt to the builder:',
    fenced(handoff),
    'Once it is built, have the change reviewed against the plan:',
    fenced(`gainsay review ${flag} ${shellWord(plan.path)}`, 'sh'),
  ].join('\n\n');
}

/** The corrections that were known when the client accepted the plan at the limit. */
function listUnapplied({ accepted }: Consultation): PlanFinding[] {
  return accepted.filter(({ needsPerson }) => !needsPerson);
}

function listFacts(state: Consultation, kase: CaseReport, reviewed: boolean, quote: (text: string) => string): string {
  const latest = state.reviews.at(-1);
  const nested = (items: string[]): string => items.map((item) => `\n  - ${quote(item)}`).join('') || ' none';
  const optional = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`- ${label}:${nested(items)}`] : [];
  const inFull = ({ id, title, detail }: PlanFinding): string => `${id}: ${title}${detail && ` — ${detail}`}`;
  const pass = reviewed ? 'none was made; this is the plan that was reviewed' : 'intentionally not re-reviewed';
  const isOverruled = latest?.verdict === 'APPROVED' && kase.obstacles.length > 0;
  const verdict = isOverruled ? "no comments, but the plan's case is not approved" : latest?.verdict;
  const gate = `last round \`${kase.lastOutcome ?? 'none'}\`, gate ${kase.gateOpen ? 'open' : 'closed'}`;
  return [
    `- Achieved rating: ${latest ? `${latest.rating}/5 (${verdict}, review ${latest.iteration})` : 'not recorded'}`,
    `- Target: ${describeTarget(state.target)}`,
    `- Stop reason: ${stopReason(state)}`,
    `- Final comments applied:${nested(state.applied.map(({ id, title, how }) => `${id}: ${title} → ${how}`))}`,
    `- Final correction pass: ${pass}`,
    ...optional('Corrections that are not in the plan, to be made while building', listUnapplied(state).map(inFull)),
    ...optional('Risks that the client accepted', state.accepted.filter((one) => one.needsPerson).map(inFull)),
    ...optional("Reviewer's notes", latest?.notes ?? []),
    ...(kase.label ? [`- Case in the repository's ledger: ${quote(kase.label)}, ${gate}`] : []),
    ...optional('In the way of an approval', kase.obstacles),
  ].join('\n');
}
