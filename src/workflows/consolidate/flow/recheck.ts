import * as z from 'zod';
import { inline } from '../../../core/markdown.js';
import { oneLine } from '../../../core/text.js';
import { assign, type Flow, notice } from '../../steps/step.js';
import prompt from '../prompts/recheck.md?raw';
import type { Choose } from './choose.js';
import { listMaterial, words } from './plan.js';
import type { Assignment } from './proposal.js';
import type { Instruction } from './propose.js';
import { isQuoted } from './rules.js';

const recheckSchema = z.strictObject({
  findings: z.array(
    z.strictObject({
      kind: z.enum(['contradicts', 'outgrows']),
      change: words,
      user_words: words.nullable(),
      why: words,
    }),
  ),
});

/**
 * Shows a fresh reviewer the user's words, the decisions and the diff, and nothing else, then puts each finding to the
 * person. Changes that they keep are added to `kept`, and are not asked about again.
 */
export function* recheck(assignment: Assignment, diff: string, kept: Set<string>, choose: Choose): Flow<Instruction[]> {
  const request = assignment.plan.userWords;
  const decisions = [
    ...assignment.decisions.map(({ question, answer }) => ({ question, answer })),
    ...assignment.findings
      .filter(({ id }) => assignment.insisted.has(id))
      .map(({ fix }) => ({ question: `Should the spec do this: ${fix}`, answer: 'Yes' })),
    ...[...assignment.amendments].map(([question, isAgreed]) => ({ question, answer: isAgreed ? 'Yes' : 'No' })),
    ...[...kept].map((change) => ({ question: `Should this stay: ${change}`, answer: 'Yes' })),
  ];
  const said = [request.text, ...decisions.map(({ answer }) => answer)];
  const { result, actor } = yield* assign<z.infer<typeof recheckSchema>, unknown>({
    name: 'recheck',
    title: "Checking the changes against the user's words",
    role: 'independent',
    access: 'none',
    prompt,
    material: [request, ...listMaterial("The user's decisions", decisions), { title: 'The changes', text: diff }],
    schema: recheckSchema,
    check: ({ findings }) =>
      findings.flatMap(({ user_words }, index) =>
        user_words === null || said.some((text) => isQuoted(user_words, text))
          ? []
          : [`findings[${index}].user_words must be copied exactly from the user's request or an answer, or be null.`],
      ),
  });
  if (actor.kind === 'host') yield* notice('The recheck was not independent: the host did it, for want of a reviewer.');
  if (result.findings.length === 0)
    yield* notice("The recheck found nothing that contradicts or outgrows the user's words.");

  const changes: Instruction[] = [];
  for (const { kind, change, user_words, why } of result.findings) {
    if (kept.has(oneLine(change))) continue;
    const decision = yield* choose('concern', {
      about: oneLine(change),
      title: `Recheck: should a change that ${kind} your request be taken out?`,
      context: [
        `The change: ${inline(change)}`,
        ...(user_words === null ? [] : [`Your words: ${inline(user_words)}`]),
        `My recommendation: take it out. ${inline(why)}`,
      ].join('\n\n'),
      options: [
        { id: 'take-out', text: 'Take it out — the edits are revised and checked again' },
        { id: 'keep', text: 'Keep it — it goes into the spec' },
      ],
    });
    if (decision.option === 'keep') kept.add(oneLine(change));
    else changes.push({ about: change, instruction: decision.option ? `Take this out. ${why}` : decision.words });
  }
  return changes;
}
