import type { Case, Finding } from '../core/case.js';
import { otherClaimText, summarizeFinding } from '../core/finding.js';
import { describeContext, type Remark } from '../formats/pull/remarks.js';
import { type ItemDraft, numbered } from '../formats/report/items.js';
import type { Received } from '../workflows/receive/effects/sources/received.js';
import type { Intake } from '../workflows/receive/flow/contract.js';
import type { Pull } from './open.js';

export interface Linked {
  remark: Remark;
  finding: Finding | undefined;
}

/** The remarks that no finished run has had in these words, and that are not answered in some other way. */
export function newRemarks(linked: Linked[], kase: Case | null, pull: Pull): Linked[] {
  const seen = new Map<string | undefined, string>();
  let unfinished = new Set<string>();
  for (const run of kase?.runs ?? []) {
    const intake = run.input as Intake;
    if (run.workflow !== 'receive' || intake.identity !== pullIdentity(pull)) continue;
    const isOver = run.ending !== null;
    unfinished = new Set(isOver ? [] : Object.values(intake.foreign_ids));
    for (const { id, text } of isOver ? intake.items : []) seen.set(intake.foreign_ids[id], text);
  }
  return linked.filter((one) => {
    const { remark, finding } = one;
    if (unfinished.has(remark.id)) return true;
    if (remark.isAnswered) return false;
    const earlier = seen.get(remark.id);
    if (earlier !== undefined) return !earlier.startsWith(remarkText(one));
    return !finding || finding.state === 'open' || remark.hasReplies;
  });
}

export function fromRemarks(linked: Linked[], pull: Pull): Received {
  const items = numbered(linked.map(toDraft));
  const byItem = (pick: (one: Linked) => string | undefined): Record<string, string> =>
    Object.fromEntries(linked.map((one, at) => [items[at]?.id, pick(one)]).filter(([, value]) => value));
  const needsPerson = ({ finding }: Linked): string | undefined =>
    finding && summarizeFinding(finding).needs_person ? finding.id : undefined;
  return {
    identity: pullIdentity(pull),
    type: 'PR feedback',
    name: `pr-${pull.number}`,
    items,
    foreign_ids: byItem(({ remark }) => remark.id),
    findings: byItem(({ finding }) => finding?.id),
    for_person: Object.keys(byItem(needsPerson)),
    untrusted: pull.isFork,
    coverage: { scope: { kind: 'pull request', description: pull.url, target: pull.head.commit } },
  };
}

/** The same whatever is said meanwhile, so that a new comment does not abandon an unfinished run. */
function pullIdentity({ number }: Pull): string {
  return `pull:${number}`;
}

function toDraft(linked: Linked): ItemDraft {
  const { remark, finding } = linked;
  const { author, thread } = remark;
  const own = finding && remark.fingerprint !== null ? summarizeFinding(finding) : null;
  const { title, severity } = own ?? remark;
  return {
    ...{ kind: 'finding', title, severity },
    text: `${remarkText(linked)}${describeContext(remark)}`,
    path: thread?.path ?? own?.path ?? null,
    line: thread ? thread.line : (own?.line ?? null),
    origins: own?.reviewers ?? [author],
  };
}

/** The start of an item's text. It changes only when someone says something, and not when the code moves. */
function remarkText({ remark, finding }: Linked): string {
  const [own, ...rest] = finding && remark.fingerprint !== null && !remark.thread ? finding.claims : [];
  const others = rest.filter(
    ({ round, title, why }) => round === own?.round && (title !== own.title || why !== own.why),
  );
  const said = own ? [own.title, own.why, ...others.map((other) => otherClaimText(other))].join('\n\n') : remark.said;
  return `${said}\n\nFrom ${remark.url}\n`;
}
