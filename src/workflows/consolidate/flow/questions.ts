import * as z from 'zod';
import { inline } from '../../../core/markdown.js';
import type { Decision } from '../../../core/run.js';
import { PRIORITIES, type Priority } from '../../../formats/flywheel/findings.js';
import { proposedOption } from '../../steps/question.js';
import { DOES_NOT_KNOW } from '../../steps/question-back.js';
import { assign, type Flow, notice } from '../../steps/step.js';
import prompt from '../prompts/frame-questions.md?raw';
import type { Agenda, AgendaFinding, OpenQuestion } from './agenda.js';
import type { Choose } from './choose.js';
import { listMaterial, type Plan, words } from './plan.js';
import type { AnsweredQuestion, Assignment, ExplainedDecision } from './proposal.js';
import { checkEachOnce } from './rules.js';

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
const DELEGATES = new RegExp(`^(?:${DOES_NOT_KNOW}\\W+)?you (?:pick|decide|choose)(?: what['’]?s best)?[.!]?$`, 'i');
const MEANINGS: Record<Priority, string> = { P1: 'stops a merge', P2: 'worth fixing', P3: 'optional' };

function isInConflict({ ratings }: AgendaFinding): boolean {
  return new Set(ratings.map(({ severity }) => severity)).size > 1;
}

/** Has the person settle every open question and conflict of severity, one at a time. */
export function* settleQuestions(plan: Plan, agenda: Agenda, choose: Choose): Flow<Assignment> {
  const assignment: Assignment = {
    plan,
    findings: agenda.findings,
    decisions: (agenda.decided ?? []).map((one) => ({ ...one, delegated: false, via: 'command' })),
    severities: [],
    insisted: new Set(),
    amendments: new Map(),
  };
  const conflicts = agenda.findings.filter(isInConflict);
  if (agenda.questions.length + conflicts.length === 0) return assignment;

  const open = agenda.questions.map(({ id, text }) => ({ id, text }));
  const disputed = conflicts.map(({ finding: _, severity: __, ...shown }) => shown);
  const others = agenda.findings.filter((finding) => !isInConflict(finding));
  const background = others.map(({ location, title, fix }) => ({ location, title, fix }));
  const { result: framing } = yield* assign<Framing, unknown>({
    name: 'frame',
    title: 'Preparing the questions',
    role: 'author',
    access: 'read',
    prompt,
    material: [
      ...plan.material,
      ...listMaterial('What the user has decided already', agenda.decided ?? []),
      ...listMaterial('Open questions', open),
      ...listMaterial('Conflicts of severity', disputed),
      ...listMaterial("The review's other findings, for background", background),
    ],
    schema: framingSchema,
    check: ({ questions, severities }) => [
      ...checkEachOnce('questions', agenda.questions, questions),
      ...checkEachOnce('severities', conflicts, severities),
    ],
  });

  for (const question of agenda.questions) {
    assignment.decisions.push(yield* askOpenQuestion(question, findEntry(question, framing.questions), choose));
  }
  for (const finding of conflicts) {
    assignment.severities.push(yield* askSeverity(finding, findEntry(finding, framing.severities), choose));
  }
  const chosen = new Map(assignment.severities.map(({ id, answer }) => [id, answer as Priority]));
  const findings = agenda.findings.map((one) => ({ ...one, severity: chosen.get(one.id) ?? one.severity }));
  return { ...assignment, findings };
}

function findEntry<Entry extends { id: string }>({ id }: { id: string }, checked: Entry[]): Entry {
  return checked.find((entry) => entry.id === id) as Entry;
}

function isDelegated(decision: Decision): boolean {
  return decision.option === YOU_PICK.id || DELEGATES.test(decision.words.trim());
}

function* askOpenQuestion(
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
    refusesYesOrNo: true,
    title: `${inline(framed.topic)}: ${inline(text)}`,
    context: `${inline(framed.context)}\n\nMy recommendation: ${inline(answers[0] ?? '')}. ${inline(framed.why)}`,
    options: [...options, YOU_PICK],
  });
  const delegated = isDelegated(decision);
  const answer = answers[delegated ? 0 : options.findIndex((one) => one.id === decision.option)] ?? decision.words;
  return { id, question: text, topic: framed.topic, answer, delegated, via: decision.via };
}

function* askSeverity(
  finding: AgendaFinding,
  { recommend, why }: Framing['severities'][number],
  choose: Choose,
): Flow<ExplainedDecision> {
  const offered = [recommend, ...PRIORITIES.filter((priority) => priority !== recommend)];
  const ratings = finding.ratings.map(({ reviewer, severity }) => `${reviewer} said ${severity}`).join(', ');
  for (;;) {
    const decision = yield* choose('severity', {
      about: finding.title,
      title: `Severity: how serious is "${inline(finding.title)}"?`,
      context: `The reviewers differ: ${inline(ratings)}. ${inline(finding.failure)}\n\nMy recommendation: ${recommend}. ${inline(why)}`,
      options: [...offered.map((id) => ({ id, text: `${id} — ${MEANINGS[id]}` })), YOU_PICK],
    });
    const delegated = isDelegated(decision);
    const answer = delegated ? recommend : readPriority(decision.option ?? decision.words);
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
function readPriority(answer: string): Priority | undefined {
  const openings = [/^(?:p1|blocker)\b/i, /^(?:p2|major)\b/i, /^(?:p3|minor)\b/i];
  return PRIORITIES[openings.findIndex((opening) => opening.test(answer.trim()))];
}
