import { chosenOption, type Decision, decisionSchema, type KeptDecision, type Run, stepName } from '../../core/run.js';
import { PROPOSED, type Question } from './question.js';
import { isQuestionBack } from './question-back.js';
import type { Task } from './step.js';

/* When a run starts afresh, the person's decisions go with it. They are matched by subject, never by position. */

function listOwnDecisions({ steps }: Pick<Run, 'steps'>): KeptDecision[] {
  return [...steps].flatMap(([id, { question, result }]) => {
    const decision = question?.about === undefined ? undefined : decisionSchema.safeParse(result).data;
    return question && decision && !isQuestionBack(decision) ? { name: stepName(id), question, decision } : [];
  });
}

function filterBySubject(decisions: KeptDecision[], name: string, { about }: KeptDecision['question']): KeptDecision[] {
  return decisions.filter((one) => one.name === name && one.question.about === about);
}

/** What the run that replaces this one is given: its decisions, and those that it was given and has not reached. */
export function decisionsToKeep(run: Pick<Run, 'steps' | 'kept'>): KeptDecision[] {
  const own = listOwnDecisions(run);
  return [...run.kept.filter(({ name, question }) => filterBySubject(own, name, question).length === 0), ...own];
}

/** The answer that the person has already given to this question, or null if they must be asked. Each is used once. */
export function keptAnswer(run: Pick<Run, 'steps' | 'kept'>, name: string, question: Question): Decision | null {
  const earlier = filterBySubject(run.kept, name, question)[
    filterBySubject(listOwnDecisions(run), name, question).length
  ];
  if (!earlier) return null;
  const decision = { ...earlier.decision, kept: true };
  const chosen = chosenOption(earlier.question, decision);
  if (!chosen || chosenOption(question, decision)) return decision;
  // A model words its options anew each time. The one that was chosen stands as an answer in its own right.
  return chosen.id.startsWith(PROPOSED) ? { ...decision, option: null, words: chosen.text } : null;
}

/** Shows an author the kept decisions, so that it does not raise them again in other words. */
export function withKeptDecisions<Given extends Task>(task: Given, kept: KeptDecision[]): Given {
  if (task.role !== 'author' || kept.length === 0) return task;
  const text = kept
    .map(({ question, decision }) => `${question.title}\n${chosenOption(question, decision)?.text ?? decision.words}`)
    .join('\n\n');
  return { ...task, material: [...task.material, { title: 'What the person has already decided', text }] };
}
