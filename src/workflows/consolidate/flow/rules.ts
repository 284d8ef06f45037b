import { oneLine } from '../../../core/text.js';
import { findCatalogueName } from '../../../formats/flywheel/catalogue.js';
import { isMarkedAsContradicting } from '../../../formats/flywheel/findings.js';
import type { AgendaFinding } from './agenda.js';
import type { EditResult, Quotable } from './plan.js';
import {
  type Assignment,
  describeAmendment,
  isIntegrated,
  type Judgement,
  type Proposal,
  pairWithJudgements,
} from './proposal.js';
import { applyProposal } from './recorded-lines.js';

/** A finding, the author's judgement of it, and what the edits made for it really did. */
interface FindingWork {
  assignment: Assignment;
  finding: AgendaFinding;
  judgement: Judgement;
  results: EditResult[];
}

/** Every rule that a proposal breaks. */
export function findViolations(assignment: Assignment, proposal: Proposal): string[] {
  const applied = applyProposal(assignment, proposal);
  const served = new Map(
    [...assignment.findings, ...assignment.decisions].map(({ id }): [string, EditResult[]] => [id, []]),
  );
  for (const result of applied.results) for (const id of result.for) served.get(id)?.push(result);

  const ofFindings = pairWithJudgements(assignment, proposal).flatMap(({ finding, judgement }) => {
    const results = served.get(finding.id) ?? [];
    const work = { assignment, finding, judgement, results };
    const rules = isIntegrated(judgement) ? INTEGRATION_RULES : DEFERRAL_RULES;
    return rules.flatMap((rule) => rule(work) ?? []).map((violation) => `${finding.id} ${violation}`);
  });
  return [
    ...applied.violations,
    ...checkEachOnce('decisions', assignment.decisions, proposal.decisions),
    ...checkEachOnce('findings', assignment.findings, proposal.findings),
    ...everyEditHasACause(proposal, served),
    ...proposal.decisions.flatMap((decision) => decisionReachesTheTasks(decision, served.get(decision.id)) ?? []),
    ...ofFindings,
    ...assignment.plan
      .listAmendments(proposal.edits)
      .map(describeAmendment)
      .filter((amendment) => assignment.amendments.get(amendment) === false)
      .map((amendment) => `The user has refused this amendment: ${amendment}`),
  ];
}

/** `given` must have one entry for each of `wanted`, and no other. */
export function checkEachOnce(list: string, wanted: { id: string }[], given: { id: string }[]): string[] {
  const counts = new Map(wanted.map(({ id }) => [id, 0]));
  const unknown = given.filter(({ id }) => !counts.has(id));
  for (const { id } of given) if (counts.has(id)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [
    ...[...counts]
      .filter(([, count]) => count !== 1)
      .map(
        ([id, count]) => `${id} is ${count === 0 ? 'unaccounted for' : 'repeated'}: give it one entry in "${list}".`,
      ),
    ...unknown.map(({ id }) => `"${id}" does not belong in "${list}": use only the ids that you were given for it.`),
  ];
}

function everyEditHasACause({ edits }: Proposal, known: Map<string, unknown>): string[] {
  return edits.flatMap(({ edit, for: ids }, index) =>
    ids.length > 0 && ids.every((id) => known.has(id))
      ? []
      : [`edits[${index}] (${edit}): "for" must list ids of the decisions and findings, and nothing else.`],
  );
}

function decisionReachesTheTasks({ id, unaffected }: Proposal['decisions'][number], results?: EditResult[]) {
  if (!results || unaffected !== null || results.some((one) => one.changedTask || one.changedVerification)) return null;
  return `${id} changes no task and no verification command. Add an edit for it, or say in "unaffected" why none is affected.`;
}

type Rule = (work: FindingWork) => string | null;

/** Where the fault is a missing test, adding the test is the whole fix. */
const ABOUT_TESTS = /\b(?:tests?|(?:un)?tested|testing|coverage|verif(?:y|ied|ication))\b/i;

const changesATask: Rule = ({ finding, results }) =>
  results.some(({ changedTask, addedScenario }) => changedTask || (addedScenario && ABOUT_TESTS.test(finding.title)))
    ? null
    : 'is integrated, but no edit with its id in "for" changes a task.';

const addsATestScenario: Rule = ({ finding, results }) =>
  finding.severity === 'P3' || results.some((result) => result.addedScenario)
    ? null
    : `is a ${finding.severity}, so an edit for it must add a new test scenario that covers the failure.`;

const replacesAFaultyStructure: Rule = ({ assignment, finding, results }) => {
  const name = findCatalogueName(finding.failure);
  const advice = name && assignment.plan.checkReplacement(finding, results);
  return advice && `opens with "${name}", so it may not be folded into a task. ${advice}`;
};

const markedContradictionIsAdvice: Rule = ({ assignment, finding }) =>
  isMarkedAsContradicting(finding) && !assignment.insisted.has(finding.id)
    ? 'is marked as contradicting the user, which makes it advice only. Defer it.'
    : null;

const deferralChangesNothing: Rule = ({ results }) =>
  results.length > 0 ? 'is deferred, so no edit may have its id in "for".' : null;

const personHasTheLastWord: Rule = ({ assignment, finding }) =>
  assignment.insisted.has(finding.id) ? 'may not be deferred: the person chose to have it integrated.' : null;

const deferralQuotesTruly: Rule = (work) => {
  const source = findQuotable(work);
  if (!source || source.texts.some((text) => isQuoted(work.judgement.note, text))) return null;
  return `is deferred on words that are not in ${source.name}. Its "note" must be one passage copied exactly from there, with no quotation marks or comment.`;
};

/** Null for a ground of deferral that quotes nothing. */
function findQuotable({ assignment: { plan, decisions }, finding, judgement }: FindingWork): Quotable | null {
  switch (judgement.consistency) {
    case 'contradicts-user':
      return plan.quotable('user', finding);
    case 'contradicts-spec':
      return plan.quotable('plan', finding);
    case 'contradicts-decision':
      return { name: 'the answer of any decision', texts: decisions.map(({ answer }) => answer) };
    default:
      return null;
  }
}

const INTEGRATION_RULES = [markedContradictionIsAdvice, changesATask, addsATestScenario, replacesAFaultyStructure];
const DEFERRAL_RULES = [personHasTheLastWord, deferralChangesNothing, deferralQuotesTruly];

/** Whole words of `text`, in their order and letter case. Only the spacing may differ. */
export function isQuoted(quote: string, text: string): boolean {
  const [passage, whole] = [oneLine(quote), oneLine(text)];
  // Scripts that are written without spaces have no word ends to respect.
  const splitsAWord = (at: number) => at > 0 && /^[\p{Cased}\p{N}]{2}$/u.test(whole.slice(at - 1, at + 1));
  if (!/[\p{L}\p{N}]/u.test(passage)) return false;
  for (let at = whole.indexOf(passage); at >= 0; at = whole.indexOf(passage, at + 1)) {
    if (!splitsAWord(at) && !splitsAWord(at + passage.length)) return true;
  }
  return false;
}
