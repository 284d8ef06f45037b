import type * as z from 'zod';
import { itemKey, numbered, treesFingerprint } from '../../../formats/report/items.js';
import type { Entry, Item, Review } from '../../../formats/report/model.js';
import { isProtected } from '../../../formats/report/vocabulary.js';
import { assign, type Flow } from '../../steps/step.js';
import prompt from '../prompts/post-review.md?raw';
import { postReviewAnswer } from './answers.js';
import { act, type Intake, type Seen } from './contract.js';
import { chainMaterial, describeClaim, material } from './material.js';
import { citationsExist, onlyKnownItems, reopeningIsConcrete } from './rules.js';
import { agentName } from './verifiers.js';
import type { Work } from './work.js';

type Finding = z.infer<typeof postReviewAnswer>['findings'][number];

/** The chain's one review of the fixes, or why it has none. Nothing receives that review automatically. */
export function* postReview(entries: Entry[], work: Work, intake: Intake): Flow<Review | string> {
  const changed = entries.filter(({ change }) => change);
  const excuse = whyNoReview(changed, work, intake);
  if (excuse) return excuse;
  const earlier = entries.filter(({ item }) => item.key);
  const { patch, at } = yield* act('diff', { from: intake.start.tree, to: work.state.tree });
  const { result, actor } = yield* assign({
    name: 'post-review',
    title: 'Reviewing the fixes',
    role: 'independent',
    access: 'read',
    prompt,
    material: [
      { title: 'The change', text: patch },
      ...material(
        'Items that it fixes',
        changed.map(({ item, change }) => ({ ...describeClaim(item), change })),
      ),
      ...chainMaterial(changed),
      ...material(
        'Settled items',
        earlier
          .filter(({ verdict }) => isProtected(verdict))
          .map(({ item, verdict, evidence }) => ({ ...describeClaim(item), verdict, evidence })),
      ),
      ...material('candidates', work.discoveries),
    ],
    schema: postReviewAnswer,
    check: ({ findings }, seen: Seen) => [
      ...onlyKnownItems(
        findings.flatMap(({ repeats }) => repeats ?? []),
        earlier.map(({ item }) => item),
      ),
      ...findings.flatMap(({ title, path, quote, reopen }) => [
        ...citationsExist(`"${title}"`, [{ path, quote }], seen),
        ...reopeningIsConcrete(`"${title}"`, reopen),
      ]),
    ],
  });
  const reviewer = agentName(actor) ?? 'the host';
  const { items, reconciled } = reconcile(result.findings, earlier, reviewer);
  const { source, resolution, start } = intake;
  return {
    ...intake.post_review,
    chain: source.chain,
    at,
    parents: { report: { id: source.id, path: source.path }, resolution, reconciled },
    scope: {
      kind: 'working tree',
      description: `Case ${intake.case}: the changes made for ${changed.map(({ item }) => item.id).join(', ')}`,
      baseline: `tree ${start.tree}`,
      target: `tree ${work.state.tree}`,
      fingerprint: treesFingerprint(start.tree, work.state.tree),
    },
    paths: [...new Set(changed.flatMap(({ change }) => change?.files ?? []))],
    reviewers: [{ name: reviewer, complete: true }],
    incomplete: null,
    items,
    answers: {},
  };
}

function whyNoReview(changed: Entry[], work: Work, { source, independent }: Intake): string | null {
  if (source.parent) return 'the source is generation 1, which is terminal';
  if (changed.length === 0) return 'nothing was changed';
  if (work.incident) return 'the run was stopped';
  const serious = changed.some(
    ({ item, chains }) => item.severity === 'blocker' || chains.some((chain) => chain.security_critical),
  );
  if (!serious && !work.reviewReason && work.discoveries.length === 0) {
    return 'no blocker or security-critical chain was changed, and the implementer raised no doubt';
  }
  return independent ? null : 'one would have helped, but no independent model is configured';
}

/** A repeated item keeps its identity. One that was settled stays closed unless something concrete has changed. */
function reconcile(
  findings: Finding[],
  earlier: Entry[],
  reviewer: string,
): { items: Item[]; reconciled: NonNullable<Review['parents']>['reconciled'] } {
  const claims = findings.map((finding) => {
    const claim = { ...finding, text: finding.why, origins: [reviewer] };
    const key = itemKey(claim);
    const parent = earlier.find(({ item }) => (finding.repeats ? item.id === finding.repeats : item.key === key));
    const kind = parent?.item.kind === 'test-gap' || (!parent && claim.kind === 'test-gap') ? 'test-gap' : 'finding';
    return {
      ...claim,
      kind,
      key: parent?.item.key,
      settled: parent && isProtected(parent.verdict) ? parent : null,
    } as const;
  });
  const standing = claims.filter(({ settled, reopen }) => !settled || reopen);
  const items = numbered(standing);
  const reconciled = [...new Set(claims.flatMap(({ settled }) => settled ?? []))].map((entry) => {
    const index = standing.findIndex(({ settled }) => settled === entry);
    const [as, delta] = [items[index]?.id, standing[index]?.reopen];
    return { item: entry.item, verdict: entry.verdict, reopened: as && delta ? { as, delta } : null };
  });
  return { items, reconciled };
}
