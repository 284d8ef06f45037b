import { isAtLeast } from '../../../core/review.js';
import { changesCode, INFERRED_BASES, isDismissed, isUndecided, isUpheld } from '../../../core/ruling.js';
import type { Chain, Ruling } from './answers.js';
import type { Seen } from './contract.js';
import { isUnrated, type TracedFinding } from './model.js';
import { citationsExist, saysSomething } from './rules.js';

/** Gives the breach, or something false. */
type Rule = (ruling: Ruling, finding: TracedFinding, peers: Peer[]) => string | false | null | undefined;

const RULES: Record<string, Rule> = {
  actionFitsVerdict: ({ verdict, action }) => {
    if (isDismissed(verdict)) return action !== 'No change needed' && `${verdict} takes the action "No change needed".`;
    if (action === 'No change needed') return `${verdict} cannot take the action "No change needed".`;
    return isUndecided(verdict) && changesCode(action) && `an item that is ${verdict} is never fixed or tested.`;
  },

  blockedChainStaysUnresolved: ({ verdict }, { chains }) => {
    const blocked = chains.find(({ gap }) => gap !== null);
    return blocked && !isUndecided(verdict) && `its chain is blocked by a gap, so the verdict is Open or Unverifiable.`;
  },

  /** Any other ruling on an inferred basis goes to the person, who is not asked about an inherited one. */
  inheritedBasisIsStated: (ruling, finding) =>
    isInherited(ruling, finding) &&
    finding.chains.some(isInferred) &&
    "it was settled on an authority, so give that as its chain's basis, and not an inference.",

  realFindingIsRated: ({ verdict, severity }, finding) =>
    isUpheld(verdict) && isUnrated(finding) && !severity && 'it is real and unrated, so give its `severity`.',

  decisionIsFollowed: ({ verdict }, { decision }) =>
    decision !== undefined &&
    verdict === 'Disproved' &&
    'a person has decided it. Do as they decided, or rule it Intentional if they chose to leave it.',

  reproducedIsNotDisproved: ({ verdict }, { reproduction }) =>
    reproduction && verdict === 'Disproved' && 'Gainsay saw its reproduction fail, so it is not Disproved.',

  intentNeedsAuthority: (ruling, finding) =>
    ruling.verdict === 'Intentional' &&
    !isInherited(ruling, finding) &&
    finding.decision === undefined &&
    !finding.chains.every(
      (chain) => showsIntent(chain, finding) || chain.basis.kind === 'owner-decision' || isInferred(chain),
    ) &&
    "Intentional needs a chain whose basis quotes a requirement, design or contract, or is the owner's decision. The accused code and its history are not enough.",

  reviewFaultIsNotCode: ({ verdict, action }, { kind }) =>
    kind === 'review-fault' &&
    (verdict === 'Intentional' || changesCode(action)) &&
    'a fault of the review itself is never Intentional, fixed or tested.',

  disputeNeedsChallenge: (ruling, finding) => {
    const { verdict, challenge } = ruling;
    if (verdict === 'Confirmed') return challenge && 'Confirmed agrees with the review, so `challenge` is null.';
    return !isUndecided(verdict) && !challenge && !isInherited(ruling, finding) && `${verdict} needs a \`challenge\`.`;
  },

  challengeCitesEvidence: ({ challenge }, { kind }) =>
    challenge?.citations.length === 0 &&
    kind !== 'review-fault' &&
    'a challenge must cite the code or contract that supports it.',

  settledReopensOnlyOnDelta: ({ verdict, reopen }, { settled }) => {
    if (!settled) return reopen && 'it was never settled, so `reopen` is null.';
    return (
      !reopen && verdict !== settled.verdict && `it was settled as ${settled.verdict}. Keep that, or give \`reopen\`.`
    );
  },

  actionableOwnsFiles: ({ action, fix }) => {
    if (!changesCode(action)) return fix && `"${action}" changes nothing, so \`fix\` is null.`;
    const needed = action === 'Fix required' ? 'files' : 'test_files';
    return !fix?.[needed].length && `"${action}" needs a \`fix\` that names its \`${needed}\`.`;
  },

  ownedPathsArePlain: ({ fix }) => {
    const odd = [...(fix?.files ?? []), ...(fix?.test_files ?? [])].find((path) =>
      path.split('/').some((part) => /^(?:\.{0,2}|\.git)$|\\/i.test(part)),
    );
    return odd && `"${odd}" is not the path of a file from the repository's root, such as src/app.js.`;
  },

  unfinishedHasNextStep: ({ action, next }) =>
    action !== 'No change needed' && !changesCode(action) && !next && `"${action}" needs \`next\`.`,

  duplicateIsRepresented,
};

/** Another finding of the run, with its ruling if it has one. */
type Peer = Pick<TracedFinding, 'label' | 'severity'> & Partial<Pick<Ruling, 'verdict' | 'duplicate_of'>>;

export function rulingViolations(ruling: Ruling, finding: TracedFinding, peers: Peer[], seen: Seen): string[] {
  const { finding: label, evidence, next, challenge, fix, reopen } = ruling;
  const { counterclaim = null, argument = null, settlement = null } = challenge ?? {};
  const breaches = Object.values(RULES).map((rule) => rule(ruling, finding, peers));
  return [
    ...breaches.flatMap((breach) => (breach ? `${label}: ${breach}` : [])),
    ...saysSomething(label, { evidence, next, counterclaim, argument, settlement, expected: fix?.expected ?? null }),
    ...saysSomething(label, { 'reopen.ref': reopen?.ref ?? null, 'reopen.change': reopen?.change ?? null }),
    ...citationsExist(label, challenge?.citations ?? [], seen),
  ];
}

export function isInferred({ basis }: Chain): boolean {
  return INFERRED_BASES.includes(basis.kind);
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

function duplicateIsRepresented(ruling: Ruling, finding: TracedFinding, peers: Peer[]): string | false {
  if (ruling.verdict !== 'Duplicate' || isInherited(ruling, finding)) return false;
  const original = peers.find(({ label }) => label === ruling.duplicate_of);
  if (!original || original.verdict === 'Duplicate')
    return '`duplicate_of` must name another finding of this task that is not itself a Duplicate.';
  const copy = peers.find(({ verdict, duplicate_of }) => verdict === 'Duplicate' && duplicate_of === finding.label);
  if (copy) return `${copy.label} is a Duplicate of it, so it cannot be one too.`;
  const isWorse = !isAtLeast(original.severity, finding.severity);
  return isWorse && `it is more severe than ${original.label}, so that one is the Duplicate.`;
}
