import type { Disposition } from '../../../core/answer.js';
import { inline } from '../../../core/markdown.js';
import type { Ending } from '../../../core/run.js';
import { counted } from '../../../core/text.js';
import type { Entry, Resolution } from '../../../formats/report/model.js';
import { isProtected, isUnresolved } from '../../../formats/report/vocabulary.js';
import { describeProof } from '../../../formats/report/write/implementation.js';
import type { Intake } from './contract.js';

/** What is recorded on the item's finding. */
export function toDisposition(entry: Entry): Extract<Disposition, { workflow: 'receive' }> {
  const { item, verdict, action, state, evidence, proof } = entry;
  const story = entry.change ? `Before: ${evidence}\nThe change: ${entry.change.summary}` : evidence;
  const text = `${describeOutcome(entry)}. ${story}`;
  return { workflow: 'receive', item: item.id, verdict, action, implementation: state, evidence, proof, text };
}

export function buildEnding(resolution: Resolution, labels: string[], intake: Intake): Ending {
  const { completion, entries, chains, source, postReview, residuals, git } = resolution;
  const review = typeof postReview === 'string' ? null : postReview;
  const delegates = resolution.verifiers
    .slice(1)
    .map(({ id, agent }) => `${id} ${agent ? `by ${inline(agent)}` : 'by the author too, so not independent'}`);
  const blocked = chains.filter(({ gap }) => gap !== null).length;
  const tally = `${counted(entries.length, 'item')} on ${counted(chains.length, 'execution chain')}${blocked ? ` (${blocked} blocked)` : ''}`;
  const lines = [
    `**${completion}:** ${entries.length > 0 ? tally : 'the review has no open item'}.`,
    '',
    ...entries.flatMap((entry, index) => [
      `- ${entry.item.id}${labels[index] === entry.item.id ? '' : ` (the case's ${labels[index]})`} ${inline(entry.item.title)}`,
      `  ${inline(describeOutcome(entry))}.${entry.challenge ? ` Challenged: ${inline(entry.challenge.counterclaim).replace(/\.?$/, '.')}` : ''}${entry.next ? ` Next: ${inline(entry.next)}` : ''}`,
    ]),
    ...residuals.map(({ id, risk, next }) => `- ${id}: ${inline(risk)}\n  ${inline(next)}`),
    '',
    `Verifiers: ${['the author', ...delegates].join(', ')}.`,
    `Review of the fixes: ${review ? inline(review.path) : `none, as ${postReview}`}.`,
    `Not staged: ${counted(git.unstaged.length, 'changed file')}, ${counted(git.untracked.length, 'new file')}.`,
    `Source: ${inline(source.path)}`,
    `Resolution: ${inline(resolution.path)}`,
    ...(entries.length > 0 ? ['', 'The gate opens only on an approval, so have the change reviewed again.'] : []),
  ];
  return {
    text: lines.join('\n').replaceAll('\n\n\n', '\n\n'),
    ok: completion === 'Resolved',
    data: {
      status: completion,
      source_report: source.path,
      resolution_report: resolution.path,
      post_review_report: review?.path ?? null,
      items: entries.map((entry, index) => {
        const { workflow: _, item: id, text: __, ...disposition } = toDisposition(entry);
        const { title, severity } = entry.item;
        return {
          id,
          finding: labels[index],
          foreign_id: intake.foreign_ids[id] ?? null,
          title,
          severity,
          ...disposition,
          challenge: entry.challenge,
          next: entry.next,
        };
      }),
      residual_risks: residuals,
    },
  };
}

function describeOutcome({ verdict, action, state, proof }: Entry): string {
  if (proof) return `${verdict}, and ${describeProof(proof).replace(/\.$/, '')}`;
  if (isProtected(verdict)) return verdict;
  if (state === 'Implemented') return `${verdict}, and changed but not verified`;
  const progress = isUnresolved(verdict) || state === action ? '' : `, ${state.toLowerCase()}`;
  return `${verdict}: ${action.toLowerCase()}${progress}`;
}
