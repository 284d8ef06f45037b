import type { Case, Finding } from '../core/case.js';
import { otherClaimText, summarizeFinding } from '../core/finding.js';
import { describeContext, type Remark } from '../formats/pull/remarks.js';
import { wasAbandoned } from '../workflows/receive/abandon.js';
import { needsWork, type Received } from '../workflows/receive/effects/sources/received.js';
import { readIntake } from '../workflows/receive/effects/stored-intake.js';
import type { IncomingFinding } from '../workflows/receive/flow/model.js';
import type { Pull } from './open.js';

export interface Linked {
  remark: Remark;
  finding: Finding | undefined;
}

/** The remarks that no finished run has had in these words, and that are not answered in some other way. */
export function newRemarks(linked: Linked[], kase: Case | null, pull: Pull): Linked[] {
  const seen = new Map<string | undefined, string>();
  let unfinished = new Set<string | undefined>();
  for (const run of kase?.runs ?? []) {
    const intake = run.workflow === 'receive' ? readIntake(run) : null;
    if (intake?.identity !== pullIdentity(pull)) continue;
    unfinished = new Set(run.ending ? [] : intake.incoming.map(({ foreign_id }) => foreign_id));
    for (const { foreign_id, text } of run.ending && !wasAbandoned(run) ? intake.incoming : [])
      seen.set(foreign_id, text);
  }
  return linked.filter((one) => {
    const { remark, finding } = one;
    if (unfinished.has(remark.id)) return true;
    if (finding?.state === 'decided' && needsWork(finding)) return true;
    if (remark.isAnswered) return false;
    const earlier = seen.get(remark.id);
    if (earlier !== undefined) return !earlier.startsWith(remarkText(one));
    return !finding || needsWork(finding) || remark.hasReplies;
  });
}

export function fromRemarks(linked: Linked[], pull: Pull): Received {
  return {
    identity: pullIdentity(pull),
    type: 'PR feedback',
    name: `pr-${pull.number}`,
    findings: linked.map(toIncoming),
    unclaimed: linked.flatMap(({ remark }) => remark.unclaimed ?? []),
    untrusted: pull.isFork,
    coverage: { scope: { kind: 'pull request', description: pull.url, target: pull.head.commit } },
  };
}

/** The same whatever is said meanwhile, so that a new comment does not abandon an unfinished run. */
export function pullIdentity({ number }: Pull): string {
  return `pull:${number}`;
}

function toIncoming(linked: Linked): IncomingFinding {
  const { remark, finding } = linked;
  const { author, thread } = remark;
  const own = finding && remark.fingerprint !== null ? summarizeFinding(finding) : null;
  const { title, severity } = own ?? remark;
  return {
    ...{ kind: 'defect', title, severity, id: finding?.id, foreign_id: remark.id },
    unrated: !own && remark.unrated,
    text: `${remarkText(linked)}${describeContext(remark)}`,
    path: remark.path ?? own?.path ?? null,
    line: thread ? remark.line : (remark.line ?? own?.line ?? null),
    reviewers: own?.reviewers ?? [author],
  };
}

/** The start of a finding's text. It changes only when someone says something, and not when the code moves. */
function remarkText({ remark, finding }: Linked): string {
  const [own, ...rest] = finding && remark.fingerprint !== null && !remark.thread ? finding.claims : [];
  const others = rest.filter(
    ({ round, title, why }) => round === own?.round && (title !== own.title || why !== own.why),
  );
  const said = own ? [own.title, own.why, ...others.map((other) => otherClaimText(other))].join('\n\n') : remark.said;
  return `${said}\n\nFrom ${remark.url}\n`;
}
