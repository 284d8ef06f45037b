import { SEVERITIES } from '../../../core/review.js';
import { changesCode, isDismissed, isUndecided } from '../../../core/ruling.js';
import { INFERRED_BASES, type Ruling } from './answers.js';
import type { Seen } from './contract.js';
import type { Chain, TracedFinding } from './model.js';
import { citationsExist, everyFindingOnce, saysSomething } from './rules.js';

/** Gives the breach, or something false. */
type Rule = (ruling: Ruling, finding: TracedFinding) => string | false | null | undefined;

const actionFitsVerdict: Rule = ({ verdict, action }) => {
  if (isDismissed(verdict)) return action !== 'No change needed' && `${verdict} takes the action "No change needed".`;
  if (action === 'No change needed') return `${verdict} cannot take the action "No change needed".`;
  return isUndecided(verdict) && changesCode(action) && `an item that is ${verdict} is never fixed or tested.`;
};

const blockedChainStaysUnresolved: Rule = ({ verdict }, { chains }) => {
  const blocked = chains.find(({ gap }) => gap !== null);
  return blocked && !isUndecided(verdict) && `${blocked.id} is blocked, so the verdict is Open or Unverifiable.`;
};

const inferredBasisStaysUnresolved: Rule = ({ verdict }, { chains }) => {
  const weak = chains.find(({ basis }) => INFERRED_BASES.includes(basis.kind));
  return (
    weak && !isUndecided(verdict) && `${weak.id} rests on ${weak.basis.kind}, so the verdict is Open or Unverifiable.`
  );
};

const intentNeedsAuthority: Rule = (ruling, finding) =>
  ruling.verdict === 'Intentional' &&
  !isInherited(ruling, finding) &&
  !finding.chains.every((chain) => showsIntent(chain, finding) || chain.basis.kind === 'owner-decision') &&
  "Intentional needs a chain whose basis quotes a requirement, design or contract, or is the owner's decision. The accused code and its history are not enough.";

const reviewFaultIsNotCode: Rule = ({ verdict, action }, { kind }) =>
  kind === 'review-fault' &&
  (verdict === 'Intentional' || changesCode(action)) &&
  'a fault of the review itself is never Intentional, fixed or tested.';

const disputeNeedsChallenge: Rule = (ruling, finding) => {
  const { verdict, challenge } = ruling;
  if (verdict === 'Confirmed') return challenge && 'Confirmed agrees with the review, so `challenge` is null.';
  return !isUndecided(verdict) && !challenge && !isInherited(ruling, finding) && `${verdict} needs a \`challenge\`.`;
};

const challengeCitesEvidence: Rule = ({ challenge }, { kind }) =>
  challenge?.citations.length === 0 &&
  kind !== 'review-fault' &&
  'a challenge must cite the code or contract that supports it.';

const settledReopensOnlyOnDelta: Rule = ({ verdict, reopen }, { settled }) => {
  if (!settled) return reopen && 'it was never settled, so `reopen` is null.';
  return (
    !reopen && verdict !== settled.verdict && `it was settled as ${settled.verdict}. Keep that, or give \`reopen\`.`
  );
};

const actionableOwnsFiles: Rule = ({ action, fix }) => {
  if (!changesCode(action)) return fix && `"${action}" changes nothing, so \`fix\` is null.`;
  const needed = action === 'Fix required' ? 'files' : 'test_files';
  return !fix?.[needed].length && `"${action}" needs a \`fix\` that names its \`${needed}\`.`;
};

const ownedPathsArePlain: Rule = ({ fix }) => {
  const odd = [...(fix?.files ?? []), ...(fix?.test_files ?? [])].find((path) =>
    path.split('/').some((part) => /^(?:\.{0,2}|\.git)$|\\/i.test(part)),
  );
  return odd && `"${odd}" is not the path of a file from the repository's root, such as src/app.js.`;
};

const unfinishedHasNextStep: Rule = ({ action, next }) =>
  action !== 'No change needed' && !changesCode(action) && !next && `"${action}" needs \`next\`.`;

const RULES = [
  actionFitsVerdict,
  blockedChainStaysUnresolved,
  inferredBasisStaysUnresolved,
  intentNeedsAuthority,
  reviewFaultIsNotCode,
  disputeNeedsChallenge,
  challengeCitesEvidence,
  settledReopensOnlyOnDelta,
  actionableOwnsFiles,
  ownedPathsArePlain,
  unfinishedHasNextStep,
];

export function rulingViolations(rulings: Ruling[], batch: TracedFinding[], seen: Seen): string[] {
  return [
    ...everyFindingOnce(rulings, batch),
    ...rulings.flatMap((ruling) => {
      const { item: id, evidence, next, challenge, fix, reopen } = ruling;
      const finding = batch.find(({ label }) => label === id);
      if (!finding) return [];
      const { counterclaim = null, argument = null, settlement = null } = challenge ?? {};
      const breaches = [
        ...RULES.map((rule) => rule(ruling, finding)),
        duplicateIsRepresented(ruling, finding, rulings, batch),
      ];
      return [
        ...breaches.flatMap((breach) => (breach ? `${id}: ${breach}` : [])),
        ...saysSomething(id, { evidence, next, counterclaim, argument, settlement, expected: fix?.expected ?? null }),
        ...saysSomething(id, { 'reopen.ref': reopen?.ref ?? null, 'reopen.change': reopen?.change ?? null }),
        ...citationsExist(id, challenge?.citations ?? [], seen),
      ];
    }),
  ];
}

export function isInherited({ reopen }: Ruling, { settled }: TracedFinding): boolean {
  return settled !== undefined && reopen === null;
}

/** Whether the chain's basis is a decision that is written down somewhere other than the accused code. */
export function showsIntent({ basis: { kind, citation }, citations }: Chain, finding: TracedFinding): boolean {
  if (!citation || kind === 'hard-invariant') return false;
  const accused = finding.path === null ? citations.map(({ path }) => path) : [finding.path];
  return !accused.includes(citation.path) || /\.(?:md|rst|adoc|txt)$/i.test(citation.path);
}

function duplicateIsRepresented(
  ruling: Ruling,
  finding: TracedFinding,
  rulings: Ruling[],
  batch: TracedFinding[],
): string | false {
  if (ruling.verdict !== 'Duplicate' || isInherited(ruling, finding)) return false;
  const original = batch.find(({ label }) => label === ruling.duplicate_of);
  const rank = ({ severity }: TracedFinding): number => SEVERITIES.indexOf(severity);
  if (!original || rulings.some(({ item, verdict }) => item === original.label && verdict === 'Duplicate')) {
    return '`duplicate_of` must name another item of this task that is not itself a Duplicate.';
  }
  return rank(original) > rank(finding) && `it is more severe than ${original.label}, so that one is the Duplicate.`;
}
