import { join } from 'node:path';
import { fenced, inline } from '../../../core/markdown.js';
import type { Ending } from '../../../core/run.js';
import { documentDigest } from '../../../core/subject.js';
import { oneLine, shellWord } from '../../../core/text.js';
import { describeTarget } from './policy.js';
import { stopReason } from './render-record.js';
import type { Consultation } from './state.js';

export function exitEnding(state: Consultation): Ending {
  return {
    ok: false,
    text: `You exited, so there is no handoff. Everything is kept. To go on:\n\n${fenced(`gainsay consult --resume ${shellWord(state.folder)}`, 'sh')}`,
    data: { stop_reason: 'exited', handoff: null },
  };
}

/** The summary and the handoff state the same facts, from one list. */
export function handoffEnding(state: Consultation): Ending {
  const plan = join(state.folder, 'plan.md');
  const latest = state.reviews.at(-1);
  const reviewed = latest?.provenance?.digest === documentDigest(state.plan ?? '');
  const round = latest?.provenance;
  // A met target or an accepted risk is not an approval, so the round's own outcome is named.
  const ledger = round?.inRepository
    ? [`The repository's ledger has the last review as \`${round.outcome}\`, in case ${inline(round.case)}.`]
    : [];
  const handoff = [
    `Implement the plan at ${plan}`,
    '',
    'Read all of it first, and the files that it names under references/ in the same folder.',
    `The work belongs in ${state.territory}`,
    "The plan's decisions are the client's: do not reopen them. If it cannot be built as written, stop and ask.",
    '',
    listFacts(state, reviewed, oneLine),
  ].join('\n');
  return {
    ok: true,
    text: [
      '## Summary',
      `- Plan: ${inline(plan)}\n${listFacts(state, reviewed, inline)}`,
      ...ledger,
      '## Handoff',
      'Nothing has been implemented. Give this prompt to the builder:',
      fenced(handoff),
      'Once it is built, have the change reviewed against the plan:',
      fenced(`gainsay review --ref ${shellWord(plan)}`, 'sh'),
    ].join('\n\n'),
    data: {
      plan,
      rating: latest?.rating ?? null,
      target: state.target,
      stop_reason: state.stop,
      applied_comments: state.applied,
      final_plan_reviewed: reviewed,
      handoff,
    },
  };
}

function listFacts(state: Consultation, reviewed: boolean, quote: (text: string) => string): string {
  const latest = state.reviews.at(-1);
  const nested = (items: string[]): string => items.map((item) => `\n  - ${quote(item)}`).join('') || ' none';
  const optional = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`- ${label}:${nested(items)}`] : [];
  const pass = reviewed ? 'none was made; this is the plan that was reviewed' : 'intentionally not re-reviewed';
  return [
    `- Achieved rating: ${latest ? `${latest.rating}/5 (${latest.verdict}, review ${latest.iteration})` : 'not recorded'}`,
    `- Target: ${describeTarget(state.target)}`,
    `- Stop reason: ${stopReason(state)}`,
    `- Final comments applied:${nested(state.applied.map(({ id, title, how }) => `${id}: ${title} → ${how}`))}`,
    `- Final correction pass: ${pass}`,
    ...optional(
      'Risks that the client accepted',
      state.accepted.map(({ id, title }) => `${id}: ${title}`),
    ),
    ...optional("Reviewer's notes", latest?.notes ?? []),
  ].join('\n');
}
