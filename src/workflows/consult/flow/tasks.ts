import * as z from 'zod';
import { inline } from '../../../core/markdown.js';
import type { Asked } from '../../../core/run.js';
import { buildReplyTask } from '../../steps/question-back.js';
import type { Task, TaskMaterial } from '../../steps/step.js';
import draftPrompt from '../prompts/draft.md?raw';
import inquirePrompt from '../prompts/inquire.md?raw';
import revisePrompt from '../prompts/revise.md?raw';
import rolePrompt from '../prompts/role.md?raw';
import screenPrompt from '../prompts/screen.md?raw';
import type { ConsultSeen } from './contract.js';
import {
  appendTo,
  applyEdits,
  checkPlan,
  decisionQuote,
  listFilledSections,
  PLAN_SECTIONS,
  renderPlan,
  requestQuote,
  showsEdit,
} from './plan.js';
import { REFERENCES } from './references.js';
import { notesText, renderFindings } from './render-record.js';
import { type Consultation, list, listDecisions, notesSchema, type PlanFinding, words } from './state.js';

const inquirySchema = z.strictObject({
  notes: notesSchema,
  question: z
    .strictObject({ question: words, context: words, options: list.min(1).max(3), sample: z.string().nullable() })
    .nullable(),
});

const draftSchema = z.strictObject({
  title: words,
  outcome: words,
  context: words,
  decisions: z.string(),
  approach: words,
  constraints: words,
  references: z.array(z.strictObject({ path: words, why: words })),
  out_of_scope: words,
  risks: words,
});

const screenSchema = z.strictObject({
  self_resolvable: list,
  decisions: z.array(z.strictObject({ comments: list.min(1), question: words, context: words, resolution: words })),
});

const revisionSchema = z.strictObject({
  edits: z.array(z.strictObject({ for: list, old: z.string().min(1), new: z.string() })).max(200),
  applied: z.array(z.strictObject({ id: words, how: words })),
});

type Revision = z.infer<typeof revisionSchema>;

type ConsultTask<Schema extends z.ZodType> = Task<z.infer<Schema>, ConsultSeen>;

function authorTask(name: string, title: string, prompt: string, material: Record<string, string | null>) {
  return {
    name,
    title,
    role: 'author' as const,
    access: 'read' as const,
    prompt: `${rolePrompt}\n${prompt}`,
    recurs: true,
    material: listMaterial(material),
  };
}

const ON_REPEAT: Record<string, TaskMaterial['onRepeat']> = {
  "The client's request": 'changes',
  'The record of earlier sittings': 'changes',
  'Your notes so far': 'nothing',
  "The client's decisions": 'changes',
  'The plan': 'changes',
  "The client's own edits to the plan": 'changes',
};

function listMaterial(texts: Record<string, string | null>): TaskMaterial[] {
  return Object.entries(texts).flatMap(([title, text]) => (text ? { title, text, onRepeat: ON_REPEAT[title] } : []));
}

function describeBackground(state: Consultation): Record<string, string | null> {
  return {
    "The client's request": state.request,
    'The record of earlier sittings': state.earlier,
    'Your notes so far': state.notes.brief && notesText(state.notes),
    "The client's decisions": listDecisions(state).map(decisionQuote).join('\n\n'),
  };
}

export function inquireTask(state: Consultation): ConsultTask<typeof inquirySchema> {
  return {
    ...authorTask('inquire', 'Finding the next question', inquirePrompt, {
      ...describeBackground(state),
      'The plan': state.plan,
      "The client's own edits to the plan": state.edits.diffs.join('\n'),
    }),
    schema: inquirySchema,
    check: ({ question }) => (question ? checkQuestion(question, state) : []),
  };
}

export function replyTask(state: Consultation, question: Asked, words: string): Task<{ reply: string }> {
  const background = listMaterial({ ...describeBackground(state), 'The plan': state.plan });
  return { ...buildReplyTask(question, words, background), recurs: true };
}

function checkQuestion({ question, options }: { question: string; options: string[] }, state: Consultation): string[] {
  const rules: [boolean, string][] = [
    [/^\W*question \d/i.test(question), 'Leave the question unnumbered: Gainsay numbers it.'],
    [options.some((option) => /^\d+[.)] /.test(option)), 'Leave the options unnumbered: Gainsay numbers them.'],
    [
      options.some((option) => /\(recommended\)/i.test(option)),
      'Leave "(Recommended)" out: Gainsay marks the first option.',
    ],
    [options.some((option) => /^other\s*(?:$|[-—–:.(])/i.test(option)), 'Leave "Other" out: Gainsay adds it.'],
    [new Set(options).size < options.length, 'Two options are the same.'],
    [
      listDecisions(state).some(({ title, option }) => option !== null && title === inline(question)),
      'The client has already answered this question.',
    ],
  ];
  return rules.flatMap(([broken, violation]) => (broken ? [violation] : []));
}

export function draftTask(state: Consultation): ConsultTask<typeof draftSchema> {
  return {
    ...authorTask('draft', 'Drafting the plan', draftPrompt, describeBackground(state)),
    schema: draftSchema,
    check: (draft, seen) => [
      ...new Set([
        ...checkPlan(draftedPlan(draft, state), { sections: PLAN_SECTIONS, quotes: listQuotes(state) }, seen),
        ...draft.references.flatMap(({ path }) => seen.referenceProblem(REFERENCES + path) ?? []),
      ]),
    ],
  };
}

/** Gainsay, not the author, puts the client's words into the plan. */
export function draftedPlan(draft: z.infer<typeof draftSchema>, state: Consultation): string {
  const references = draft.references.map(({ path, why }) => `- \`${REFERENCES}${path}\`: ${inline(why)}`);
  const own = draft.decisions.trim() ? ["**The author's technical choices**", draft.decisions.trim()] : [];
  const decisions = [...own, ...listDecisions(state).map(decisionQuote)];
  return renderPlan(draft.title, {
    Outcome: draft.outcome,
    Context: state.request ? `${requestQuote(state.request)}\n\n${draft.context}` : draft.context,
    Decisions: decisions.join('\n\n') || 'The request left nothing to decide.',
    Approach: draft.approach,
    Constraints: draft.constraints,
    References: references.join('\n') || 'None.',
    'Out of scope': draft.out_of_scope,
    Risks: draft.risks,
  });
}

function listQuotes(state: Consultation): string[] {
  return [...(state.request ? [requestQuote(state.request)] : []), ...listDecisions(state).map(decisionQuote)];
}

export function screenTask(state: Consultation): ConsultTask<typeof screenSchema> {
  return {
    ...authorTask('screen', "Sorting the reviewer's comments", screenPrompt, {
      'The plan': state.plan,
      'The comments': renderFindings(state.unresolved),
    }),
    schema: screenSchema,
    check: ({ self_resolvable, decisions }) => [
      ...checkEachListedOnce(state.unresolved, [...self_resolvable, ...decisions.flatMap(({ comments }) => comments)]),
      ...state.unresolved
        .filter(({ id, needsPerson }) => needsPerson && self_resolvable.includes(id))
        .map(
          ({ id }) => `The reviewer says that ${id} needs the client, and you cannot clear that. Put it in a decision.`,
        ),
    ],
  };
}

function checkEachListedOnce(findings: PlanFinding[], listed: string[]): string[] {
  const ids = findings.map(({ id }) => id);
  return [
    ...ids.filter((id) => listed.filter((other) => other === id).length !== 1).map((id) => `List ${id} exactly once.`),
    ...listed.filter((id) => !ids.includes(id)).map((id) => `"${id}" is not one of the comments.`),
  ];
}

/** A finding counts as applied only if an edit names it, and the finished plan shows that edit. */
function checkEachHasAnEdit(findings: PlanFinding[], edits: Revision['edits'], plan: string): string[] {
  const served = new Set(edits.filter((edit) => showsEdit(plan, edit)).flatMap((edit) => edit.for));
  return findings
    .filter(({ id }) => !served.has(id))
    .map(
      ({ id }) =>
        `${id} cannot be applied without changing the plan. Give it an edit with "${id}" in "for", which no later edit alters.`,
    );
}

/** The plan with the decisions that it has yet to take in. */
export function withNewDecisions(plan: string, state: Consultation): string {
  return appendTo(plan, 'Decisions', listDecisions(state).map(decisionQuote).slice(state.planned));
}

/** A revision keeps what the plan had: only the client may take a section or their own words out. */
export function reviseTask(state: Consultation, plan: string, problems: string[]): ConsultTask<typeof revisionSchema> {
  // The client has asked for references to be mended, and may have written them.
  const edited = problems.length > 0 ? [] : state.edits.lines;
  const kept = [...listQuotes(state), ...edited].filter((quote) => plan.includes(quote));
  const labels = listDecisions(state).map((_, index) => `D${index + 1}`);
  return {
    ...authorTask('revise', 'Revising the plan', revisePrompt, {
      'The plan': plan,
      'New decisions to carry through the plan': labels.slice(state.planned).join(', '),
      'The comments to apply': renderFindings(state.unresolved),
      'References to mend': problems.join('\n'),
    }),
    schema: revisionSchema,
    check({ edits, applied }, seen) {
      const { text, violations } = applyEdits(plan, edits);
      const appliedIds = applied.map(({ id }) => id);
      const uncovered = checkEachListedOnce(state.unresolved, appliedIds);
      if (violations.length > 0) return [...violations, ...uncovered];
      return [
        ...uncovered,
        ...checkEachHasAnEdit(state.unresolved, edits, text),
        ...checkPlan(text, { sections: listFilledSections(plan), quotes: kept }, seen),
      ];
    },
  };
}
