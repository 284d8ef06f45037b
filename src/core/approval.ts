import { canBlock, findingNeed, objectionKey } from './blocking.js';
import { type Case, type Finding, findRoundBehind, type Round } from './case.js';
import type { BodyOf } from './events.js';
import { isHeldIn } from './finding.js';
import {
  type CaseVerdict,
  everyCase,
  type History,
  rejectionsByPeople,
  setAsideByPeople,
  verdictsOn,
} from './obstacles.js';

/*
 * A new approval names what it sets aside. The gate then needs no clock: whatever an approval did not know of, such as
 * a rejection made offline in another clone, still stands.
 */

export type SetAside = Required<Pick<BodyOf<'verdict.recorded'>, 'supersedes' | 'cleared'>> &
  Pick<BodyOf<'verdict.recorded'>, 'relies_on'>;

/** A person sets aside every rejection, lost event and finding that their clone knows of. */
export function setAsideByPerson(history: History): SetAside {
  const rejections = [...verdictsOn(history, 'rejected'), ...rejectionsByPeople(history)];
  const losses = everyCase(history).flatMap((kase) => kase.losses);
  return {
    supersedes: [...new Set([...rejections.map(({ verdict }) => verdict), ...losses].map(({ id }) => id))],
    cleared: listObjections(history, () => true),
  };
}

/** A round sets aside other rounds' rejections, and the findings that are closed or answered. */
export function setAsideByRound(history: History): SetAside {
  const losses = everyCase(history).flatMap((kase) => kase.losses);
  const byPeople = setAsideByPeople(history);
  // A lost event that the index lists under this content or place may have been a person's rejection.
  const onlyForPerson = new Set(losses.filter(({ id, listed }) => listed && !byPeople.has(id)).map(({ id }) => id));
  const rejections = verdictsOn(history, 'rejected').filter(mayRoundSupersede);
  const signed = history.cases.flatMap(({ events }) => events).filter(({ signer }) => signer);
  return {
    relies_on: signed.length > 0 ? signed.map(({ id }) => id) : undefined,
    supersedes: [
      ...rejections.map(({ verdict }) => verdict.id),
      ...new Set(losses.map(({ id }) => id).filter((id) => !onlyForPerson.has(id))),
    ],
    cleared: listObjections(history, (finding) => findingNeed(finding, history.digest) === null),
  };
}

function listObjections({ cases }: History, isCleared: (finding: Finding) => boolean): string[] {
  const findings = cases.flatMap((kase) => kase.findings).filter(isCleared);
  return findings.flatMap((finding) => finding.objections.map((objection) => objectionKey(finding, objection)));
}

/** A rejection's blocking findings keep any round from approving by themselves, so they need no check here. */
export function mayRoundSupersede({ kase, verdict }: CaseVerdict): boolean {
  const round = findRoundBehind(kase, verdict);
  return round ? findingsBehindRequest(kase, round).every(({ state }) => state !== 'open') : false;
}

/** A round that was stored with no `block_on` could reject with minor findings alone. They stand for its request. */
export function findingsBehindRequest(kase: Case, round: Round): Finding[] {
  const held = kase.findings.filter((finding) => isHeldIn(finding, round.id));
  return round.block_on || held.some((finding) => canBlock(finding)) ? [] : held;
}
