import { diffLines } from 'diff';
import { fenced, inline } from '../../../core/markdown.js';
import { findCatalogueName } from '../../../formats/flywheel/catalogue.js';
import { assign, type Flow } from '../../steps/step.js';
import prompt from '../prompts/integrate.md?raw';
import type { AgendaFinding } from './agenda.js';
import type { Choose } from './choose.js';
import { listMaterial } from './plan.js';
import {
  type Assignment,
  buildProposalSchema,
  describeAmendment,
  isIntegrated,
  type Judgement,
  type Proposal,
  pairWithJudgements,
} from './proposal.js';
import { findingLine } from './recorded-lines.js';
import { findViolations } from './rules.js';

/** What the person wants changed in a proposal. */
export interface Instruction {
  about: string;
  instruction: string;
}

const REVISING = `## Revisions

If a block lists changes that the user wants to your last answer, return the whole answer again, with those changes and no others. Edits still apply to the spec as it was, which has none of them yet.`;

export function* propose(
  assignment: Assignment,
  earlier?: { proposal: Proposal; changes: Instruction[] },
): Flow<Proposal> {
  const { plan } = assignment;
  const decisions = assignment.decisions.map(({ id, question, answer }) => ({ id, question, answer }));
  const findings = assignment.findings.map((finding) => {
    const { id, severity, location, quote, title, failure, fix } = finding;
    const marks = {
      ...(!plan.hasLocation(finding) && { location_matches_no_task: true }),
      ...(findCatalogueName(failure) && { must_replace: true }),
    };
    return { id, severity, location, ...marks, title, quote, failure, fix };
  });
  const { result } = yield* assign<Proposal, unknown>({
    name: 'integrate',
    title: earlier ? 'Revising the edits' : 'Working the findings into the plan',
    role: 'author',
    access: 'read',
    recurs: true,
    prompt: [prompt, plan.editPrompt, REVISING].join('\n'),
    material: [
      ...plan.material,
      ...listMaterial('Decisions', decisions),
      ...listMaterial('Findings', findings),
      ...listMaterial('Your last answer', earlier ? [earlier.proposal] : []),
      ...listMaterial('The changes that the user wants', earlier?.changes ?? []),
    ],
    schema: buildProposalSchema(plan),
    check: (proposal) => findViolations(assignment, proposal),
  });
  return result;
}

/** A P1 stays one for this purpose unless the person chose a lower severity themselves. */
function needsConsent({ severities }: Assignment, finding: AgendaFinding, judgement: Judgement): boolean {
  const isDelegated = severities.some(({ id, delegated }) => id === finding.id && delegated);
  const isP1 = [finding, ...(isDelegated ? finding.ratings : [])].some(({ severity }) => severity === 'P1');
  return !isIntegrated(judgement) && (isP1 || judgement.consistency === 'not-actionable');
}

/**
 * Asks about each deferral that only the person may make, and adds those that they allow to `agreed`. Nothing but the
 * first option is consent, and it cannot be delegated.
 */
export function* confirmDeferrals(
  assignment: Assignment,
  proposal: Proposal,
  agreed: Set<string>,
  choose: Choose,
): Flow<Instruction[]> {
  const changes: Instruction[] = [];
  for (const { finding, judgement } of pairWithJudgements(assignment, proposal)) {
    if (agreed.has(finding.id) || !needsConsent(assignment, finding, judgement)) continue;
    const { option, words } = yield* choose('deferral', {
      about: finding.title,
      title: `Deferral: may the ${finding.severity} finding "${inline(finding.title)}" be left out?`,
      context: [
        `The failure: ${inline(finding.failure)}`,
        `The reviewer's fix: ${inline(finding.fix)}`,
        `My recommendation: defer it, with this line in the plan: ${inline(findingLine(finding, judgement))}`,
        'To have the failure prevented in some other way, say how.',
      ].join('\n\n'),
      options: [
        { id: 'defer', text: 'Defer it — the failure stays possible' },
        { id: 'integrate', text: 'Integrate it — the fix prevails over what it conflicts with' },
      ],
    });
    if (option === 'defer') agreed.add(finding.id);
    else if (option === null) changes.push({ about: finding.id, instruction: words });
    else {
      assignment.insisted.add(finding.id);
      changes.push({ about: finding.id, instruction: 'Integrate it after all, as a new-how.' });
    }
  }
  return changes;
}

/** Puts each change to the user's own words to them, in its exact wording. Only the first option is consent. */
export function* confirmAmendments(assignment: Assignment, proposal: Proposal, choose: Choose): Flow<Instruction[]> {
  const changes: Instruction[] = [];
  for (const amendment of assignment.plan.listAmendments(proposal.edits)) {
    const about = describeAmendment(amendment);
    if (assignment.amendments.has(about)) continue;
    const diff = diffLines(`${amendment.old}\n`, `${amendment.new}\n`).map(({ value, added, removed }) =>
      value.slice(0, -1).replace(/^/gm, added ? '+' : removed ? '-' : ' '),
    );
    const { option, words } = yield* choose('amendment', {
      about,
      takesYes: true,
      title: `Amendment: may your own words in ${inline(amendment.file)} be changed like this?`,
      context: `${fenced(diff.join('\n'), 'diff')}\n\nMy recommendation: change them. ${inline(amendment.why)}`,
      options: [
        { id: 'amend', text: 'Change them — exactly as shown' },
        { id: 'keep', text: 'Keep my words — the edits are revised to fit them' },
      ],
    });
    if (option !== null) assignment.amendments.set(about, option === 'amend');
    if (option === 'amend') continue;
    const keep = "Leave the user's words as they are. Do without this amendment, or defer what needs it.";
    changes.push({ about, instruction: option === null ? words : keep });
  }
  return changes;
}
