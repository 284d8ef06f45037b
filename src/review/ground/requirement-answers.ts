import { posix } from 'node:path';
import { groupBy } from '../../core/lists.js';
import {
  type Against,
  isAccepted,
  REQUIREMENT_STATUSES,
  type Requirement,
  type RequirementAnswer,
} from '../../core/requirements.js';
import type { Reading } from '../../core/review.js';
import { joinNames } from '../../core/text.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import { grounderFor } from './grounding.js';

/** A shorter quote, such as a closing brace, is found in any file. */
const MIN_QUOTE_LENGTH = 4;
const IDS_SHOWN = 8;

/**
 * Grounds a reading's answers, and keeps one for each requirement. `earlier` are the same reviewer's answers from a
 * previous call in this round, which fill any gaps. A review that still leaves a gap cannot be a vote in favour.
 */
export function checkAnswers(
  reading: Reading,
  against: Against,
  snapshot: Snapshot,
  earlier: RequirementAnswer[],
): Reading {
  if (reading.verdict === 'none' && !reading.requirements) return reading;
  const ground = makeAnswerGrounder(against, snapshot);
  const given = groupBy(reading.requirements ?? [], ({ id }) => id.toLowerCase());
  const requirements = against.requirements.flatMap((requirement) => {
    const answers = (given.get(requirement.id.toLowerCase()) ?? [])
      // A reply that repeats one id without end must not cost time without end.
      .slice(0, REQUIREMENT_STATUSES.length)
      .map((answer) => ground(requirement, answer))
      .sort((a, b) => REQUIREMENT_STATUSES.indexOf(a.status) - REQUIREMENT_STATUSES.indexOf(b.status))
      .concat(earlier.filter(({ id }) => id === requirement.id));
    return answers.find(isAccepted) ?? answers.slice(0, 1);
  });
  const accepted = new Set(requirements.filter(isAccepted).map(({ id }) => id));
  const gaps = against.requirements.map(({ id }) => id).filter((id) => !accepted.has(id));
  if (gaps.length === 0 || reading.verdict === 'changes' || reading.verdict === 'none')
    return { ...reading, requirements };
  const error = `The reply has no answer, or no quote from the code, for ${joinNames(gaps, IDS_SHOWN)}`;
  return { ...reading, requirements, verdict: 'none', error };
}

function makeAnswerGrounder(
  { files }: Against,
  snapshot: Snapshot,
): (requirement: Requirement, answer: RequirementAnswer) => RequirementAnswer {
  const planPaths = new Set(files.map(({ path }) => path));
  const anywhere = grounderFor(snapshot);
  const inCode = grounderFor({
    ...snapshot,
    read: (path) => (planPaths.has(path) ? null : snapshot.read(path)),
    readOld: (path) => (planPaths.has(path) ? null : (snapshot.readOld?.(path) ?? null)),
  });
  return (requirement, answer) => {
    const own = { ...answer, id: requirement.id };
    if ((answer.quote ?? '').replace(/\s+/g, '').length < MIN_QUOTE_LENGTH) return own;
    // A task such as "Update quickstart.md" is done in another of the plan's own files.
    const isNamed = (path: string | null): boolean =>
      path !== null && path !== requirement.path && requirement.text.includes(posix.basename(path));
    const inPlan = isNamed(answer.path) ? anywhere(answer) : null;
    const { grounding, path, line } = inPlan && isNamed(inPlan.path) ? inPlan : inCode(answer);
    return grounding === 'found' || grounding === 'moved' ? { ...own, path, line, grounded: true } : own;
  };
}
