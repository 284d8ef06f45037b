import type { Case, Round } from '../../core/case.js';
import type { PanelMember } from '../../core/events.js';
import { collectReviews } from '../../core/round.js';
import { differingPaths } from '../../core/subject.js';
import type { LeftOut } from '../../subjects/rules/left-out.js';
import type { Coverage } from '../../subjects/rules/snapshot.js';

/** The latest round that this same reviewer answered in full, in the same phase and with the same references and focus. */
export function findCoverage(
  kase: Case,
  reviewer: Pick<PanelMember, 'name' | 'settings'>,
  now: Pick<Round, 'phase' | 'references' | 'focus'>,
): Coverage | null {
  const findMember = (round: Round): PanelMember | undefined =>
    collectReviews(round).find(({ member, missing, verdict }) => {
      const isSame = member.name === reviewer.name && member.settings === reviewer.settings;
      return isSame && missing.length === 0 && verdict !== 'comment';
    })?.member;

  function readCoverage(round: Round | undefined): Coverage | null {
    const member = round && findMember(round);
    if (!round || !member || round.subject.kind !== 'change') return null;
    const earlier = readCoverage(kase.rounds.find(({ id }) => id === member.since));
    const changed = new Set(earlier ? differingPaths(earlier.subject, round.subject) : []);
    const carried = [...(earlier?.paths ?? [])].filter((path) => !changed.has(path));
    return {
      round,
      subject: round.subject,
      paths: new Set([...carried, ...member.parts.flatMap(({ covers }) => covers)]),
    };
  }

  const comparable = ({ phase, references, focus, outcome }: Round): boolean =>
    outcome !== null &&
    phase === now.phase &&
    focus === now.focus &&
    JSON.stringify(references) === JSON.stringify(now.references);
  return readCoverage(kase.rounds.findLast((round) => comparable(round) && findMember(round)));
}

/** Whether any of these paths was in no packet of the case's rounds. */
export function hasUnsentPath({ rounds }: Case, paths: string[]): boolean {
  const sent = new Set(
    rounds.flatMap(({ panel }) => panel.flatMap(({ parts }) => parts.flatMap(({ covers }) => covers))),
  );
  return paths.some((path) => !sent.has(path));
}

/** Whether all that the round left out would be left out on the same terms now. Another base can change that. */
export function leavesOutAsBefore({ left_out: before = [] }: Round, leftOut: LeftOut[]): boolean {
  const byPath = new Map(leftOut.map((file) => [file.path, file]));
  return before.every(({ path, reason, needs_review }) => {
    const now = byPath.get(path);
    return now?.needs_review === needs_review && (reason !== 'ignored' || now.reason === 'ignored');
  });
}
