import * as z from 'zod';
import { inline } from '../../../core/markdown.js';
import type { Decision } from '../../../core/run.js';
import { PRIORITIES, type Priority } from '../../../formats/flywheel/findings.js';
import type { Spec } from '../../../formats/flywheel/spec.js';
import { proposedOption } from '../../steps/question.js';
import { assign, type Flow, notice } from '../../steps/step.js';
import prompt from '../prompts/frame-questions.md?raw';
import type { Choose } from './choose.js';
import { words } from './edits.js';
import type { Agenda, AnsweredQuestion, ExplainedRuling, Item, OpenQuestion } from './items.js';
import { listMaterial, requestMaterial, specMaterial } from './material.js';
import type { Brief } from './proposal.js';
import { eachOnce } from './rules.js';

const framingSchema = z.strictObject({
  questions: z.array(
    z.strictObject({
      id: z.string(),
      topic: words,
      context: words,
      options: z
        .array(z.strictObject({ answer: words, detail: words }))
        .min(2)
        .max(4),
      why: words,
    }),
  ),
  severities: z.array(z.strictObject({ id: z.string(), recommend: z.enum(PRIORITIES), why: words })),
});
type Framing = z.infer<typeof framingSchema>;

const YOU_PICK = { id: 'delegate', text: "You pick what's best — take the recommendation, noted as delegated" };
const DELEGATES = /^you (?:pick|decide|choose)(?: what['’]?s best)?[.!]?$/i;
const MEANINGS: Record<Priority, string> = { P1: 'stops a merge', P2: 'worth fixing', P3: 'optional' };

function isInConflict({ ratings }: Item): boolean {
  return new Set(ratings.map(({ severity }) => severity)).size > 1;
}

/** Has the person settle every open question and conflict of severity, one at a time. */
export function* settleQuestions(spec: Spec, agenda: Agenda, choose: Choose): Flow<Brief> {
  const brief: Brief = { spec, findings: agenda.findings, decisions: [], severities: [], insisted: new Set() };
  const conflicts = agenda.findings.filter(isInConflict);
  if (agenda.questions.length + conflicts.length === 0) return brief;

  const { result: framing } = yield* assign<Framing, unknown>({
    name: 'frame',
    title: 'Preparing the questions',
    role: 'author',
    access: 'read',
    prompt,
    material: [
      requestMaterial(spec),
      specMaterial(spec),
      ...listMaterial(
        'Open questions',
        agenda.questions.map(({ id, text }) => ({ id, text })),
      ),
      ...listMaterial(
        'Conflicts of severity',
        conflicts.map(({ id, location, title, failure, fix, ratings }) => ({
          id,
          location,
          title,
          failure,
          fix,
          ratings,
        })),
      ),
      ...listMaterial(
        "The review's other findings, for background",
        agenda.findings
          .filter((item) => !isInConflict(item))
          .map(({ location, title, fix }) => ({ location, title, fix })),
      ),
    ],
    schema: framingSchema,
    check: ({ questions, severities }) => [
      ...eachOnce('questions', agenda.questions, questions),
      ...eachOnce('severities', conflicts, severities),
    ],
  });

  for (const question of agenda.questions) {
    brief.decisions.push(yield* answer(question, entryFor(question, framing.questions), choose));
  }
  for (const finding of conflicts) {
    brief.severities.push(yield* rate(finding, entryFor(finding, framing.severities), choose));
  }
  const chosen = new Map(brief.severities.map(({ id, answer }) => [id, answer as Priority]));
  const findings = agenda.findings.map((item) => ({ ...item, severity: chosen.get(item.id) ?? item.severity }));
  return { ...brief, findings };
}

function entryFor<Entry extends { id: string }>({ id }: { id: string }, checked: Entry[]): Entry {
  return checked.find((entry) => entry.id === id) as Entry;
}

function delegates(decision: Decision): boolean {
  return decision.option === YOU_PICK.id || DELEGATES.test(decision.words.trim());
}

function* answer(
  { id, text }: OpenQuestion,
  framed: Framing['questions'][number],
  choose: Choose,
): Flow<AnsweredQuestion> {
  const answers = framed.options.map((option) => option.answer);
  const options = framed.options.map((one) =>
    proposedOption(one.answer, `${inline(one.answer)} — ${inline(one.detail)}`),
  );
  const decision = yield* choose('question', {
    about: text,
    title: `${inline(framed.topic)}: ${inline(text)}`,
    context: `${inline(framed.context)}\n\nMy recommendation: ${inline(answers[0] ?? '')}. ${inline(framed.why)}`,
    options: [...options, YOU_PICK],
  });
  const delegated = delegates(decision);
  const answer = answers[delegated ? 0 : options.findIndex((one) => one.id === decision.option)] ?? decision.words;
  return { id, question: text, topic: framed.topic, answer, delegated, via: decision.via };
}

function* rate(
  finding: Item,
  { recommend, why }: Framing['severities'][number],
  choose: Choose,
): Flow<ExplainedRuling> {
  const offered = [recommend, ...PRIORITIES.filter((priority) => priority !== recommend)];
  const ratings = finding.ratings.map(({ reviewer, severity }) => `${reviewer} said ${severity}`).join(', ');
  for (;;) {
    const decision = yield* choose('severity', {
      about: finding.title,
      title: `Severity: how serious is "${inline(finding.title)}"?`,
      context: `The reviewers differ: ${inline(ratings)}. ${inline(finding.failure)}\n\nMy recommendation: ${recommend}. ${inline(why)}`,
      options: [...offered.map((id) => ({ id, text: `${id} — ${MEANINGS[id]}` })), YOU_PICK],
    });
    const delegated = delegates(decision);
    const answer = delegated ? recommend : priorityIn(decision.option ?? decision.words);
    if (answer) {
      const reason =
        decision.option === null && !delegated
          ? `The user said: ${decision.words}`
          : `The reviewers differed: ${ratings}`;
      return { id: finding.id, topic: `Severity of "${finding.title}"`, answer, delegated, why: reason };
    }
    yield* notice('That answer does not settle the severity. Choose an option, or begin with P1, P2 or P3.');
  }
}

/** Only an opening word counts: "not a P1" names a severity too. */
function priorityIn(answer: string): Priority | undefined {
  const openings = [/^(?:p1|blocker)\b/i, /^(?:p2|major)\b/i, /^(?:p3|minor)\b/i];
  return PRIORITIES[openings.findIndex((opening) => opening.test(answer.trim()))];
}
