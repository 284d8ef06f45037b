import { SEVERITIES } from '../../../core/review.js';
import type { Chain, Entry, Item } from '../../../formats/report/model.js';
import { isActionable, isAuthoritative, isProtected, isUnresolved } from '../../../formats/report/vocabulary.js';
import type { Ruling } from './answers.js';
import type { Seen } from './contract.js';
import { citationsExist, everyItemOnce, reopeningIsConcrete, saysSomething } from './rules.js';

/** An item as it comes up for a ruling. */
export type Traced = Pick<Entry, 'item' | 'chains' | 'settled'>;

/** Gives the breach, or something false. */
type Rule = (ruling: Ruling, traced: Traced) => string | false | null | undefined;

const actionFitsVerdict: Rule = ({ verdict, action }) => {
  if (isProtected(verdict)) return action !== 'No change needed' && `${verdict} takes the action "No change needed".`;
  if (action === 'No change needed') return `${verdict} cannot take the action "No change needed".`;
  return isUnresolved(verdict) && isActionable(action) && `an item that is ${verdict} is never fixed or tested.`;
};

const blockedChainStaysUnresolved: Rule = ({ verdict }, { chains }) => {
  const blocked = chains.find(({ gap }) => gap !== null);
  return blocked && !isUnresolved(verdict) && `${blocked.id} is blocked, so the verdict is Open or Unverifiable.`;
};

const inferredBasisStaysUnresolved: Rule = ({ verdict }, { chains }) => {
  const weak = chains.find(({ basis }) => !isAuthoritative(basis.kind));
  return (
    weak && !isUnresolved(verdict) && `${weak.id} rests on ${weak.basis.kind}, so the verdict is Open or Unverifiable.`
  );
};

const intentNeedsAuthority: Rule = (ruling, traced) =>
  ruling.verdict === 'Intentional' &&
  !isInherited(ruling, traced) &&
  !traced.chains.every((chain) => showsIntent(chain, traced.item) || chain.basis.kind === 'owner-decision') &&
  "Intentional needs a chain whose basis quotes a requirement, design or contract, or is the owner's decision. The accused code and its history are not enough.";

const intakeItemIsNotCode: Rule = ({ verdict, action }, { item }) =>
  item.kind === 'intake' &&
  (verdict === 'Intentional' || isActionable(action)) &&
  'a fault of the review itself is never Intentional, fixed or tested.';

const disputeNeedsChallenge: Rule = (ruling, traced) => {
  const { verdict, challenge } = ruling;
  if (verdict === 'Confirmed') return challenge && 'Confirmed agrees with the review, so `challenge` is null.';
  return !isUnresolved(verdict) && !challenge && !isInherited(ruling, traced) && `${verdict} needs a \`challenge\`.`;
};

const challengeCitesEvidence: Rule = ({ challenge }, { item }) =>
  challenge?.citations.length === 0 &&
  item.kind !== 'intake' &&
  'a challenge must cite the code or contract that supports it.';

const settledReopensOnlyOnDelta: Rule = ({ verdict, reopen }, { settled }) => {
  if (!settled) return reopen && 'it was never settled, so `reopen` is null.';
  return (
    !reopen && verdict !== settled.verdict && `it was settled as ${settled.verdict}. Keep that, or give \`reopen\`.`
  );
};

const actionableOwnsFiles: Rule = ({ action, fix }) => {
  if (!isActionable(action)) return fix && `"${action}" changes nothing, so \`fix\` is null.`;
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
  action !== 'No change needed' && !isActionable(action) && !next && `"${action}" needs \`next\`.`;

const RULES = [
  actionFitsVerdict,
  blockedChainStaysUnresolved,
  inferredBasisStaysUnresolved,
  intentNeedsAuthority,
  intakeItemIsNotCode,
  disputeNeedsChallenge,
  challengeCitesEvidence,
  settledReopensOnlyOnDelta,
  actionableOwnsFiles,
  ownedPathsArePlain,
  unfinishedHasNextStep,
];

export function rulingViolations(rulings: Ruling[], batch: Traced[], seen: Seen): string[] {
  const items = batch.map(({ item }) => item);
  return [
    ...everyItemOnce(rulings, items),
    ...rulings.flatMap((ruling) => {
      const { item: id, evidence, next, challenge, fix } = ruling;
      const traced = batch.find(({ item }) => item.id === id);
      if (!traced) return [];
      const { counterclaim = null, argument = null, settlement = null } = challenge ?? {};
      const breaches = [
        ...RULES.map((rule) => rule(ruling, traced)),
        duplicateIsRepresented(ruling, traced, rulings, items),
      ];
      return [
        ...breaches.flatMap((breach) => (breach ? `${id}: ${breach}` : [])),
        ...saysSomething(id, { evidence, next, counterclaim, argument, settlement, expected: fix?.expected ?? null }),
        ...reopeningIsConcrete(id, ruling.reopen),
        ...citationsExist(id, challenge?.citations ?? [], seen),
      ];
    }),
  ];
}

export function isInherited({ reopen }: Ruling, { settled }: Traced): boolean {
  return settled !== null && reopen === null;
}

/** Whether the chain's basis is a decision that is written down somewhere other than the accused code. */
export function showsIntent({ basis: { kind, citation }, citations }: Chain, item: Item): boolean {
  if (!citation || kind === 'hard-invariant') return false;
  const accused = item.path === null ? citations.map(({ path }) => path) : [item.path];
  return !accused.includes(citation.path) || /\.(?:md|rst|adoc|txt)$/i.test(citation.path);
}

function duplicateIsRepresented(ruling: Ruling, traced: Traced, rulings: Ruling[], items: Item[]): string | false {
  if (ruling.verdict !== 'Duplicate' || isInherited(ruling, traced)) return false;
  const original = items.find(({ id }) => id === ruling.duplicate_of);
  const rank = ({ severity }: Item): number => SEVERITIES.indexOf(severity ?? 'question');
  if (!original || rulings.some(({ item, verdict }) => item === original.id && verdict === 'Duplicate')) {
    return '`duplicate_of` must name another item of this task that is not itself a Duplicate.';
  }
  return rank(original) > rank(traced.item) && `it is more severe than ${original.id}, so that one is the Duplicate.`;
}
