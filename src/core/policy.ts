import type { VerdictSource, Vote } from './events.js';
import type { Severity } from './review.js';
import { counted } from './text.js';

/** Which approvals a repository accepts. */
export interface Policy {
  /** The least severity at which an open finding closes the gate. */
  block_on?: Severity | undefined;
  /** Only these reviewers count toward the quorum. */
  reviewers?: PolicyReviewer[] | undefined;
  quorum?: number | undefined;
  require_person?: boolean | undefined;
  /** Whether every round must be sent the whole subject. */
  full_rounds?: boolean | undefined;
  /** Rounds since the last approval, past which another needs a flag. */
  max_rounds?: number | undefined;
}

/** A spec is matched with how a vote was really obtained, so calling a command "claude" does not make it Claude. */
export interface PolicyReviewer {
  kind: 'spec' | 'name';
  text: string;
}

export function majority(count: number): number {
  return Math.floor(count / 2) + 1;
}

/** Why an approval from this source does not open the gate, or null if it does. */
export function policyShortfall(source: VerdictSource, policy: Policy): string | null {
  if (source.kind === 'import') return 'it was imported';
  if (source.kind === 'person') return null;
  if (policy.require_person) return "policy requires a person's approval";
  if (policy.full_rounds && source.incremental) return 'policy requires full rounds, and this one was incremental';
  const named = policy.reviewers;
  const votes = source.votes.filter((vote) => named?.some((reviewer) => isFrom(vote, reviewer)) ?? true);
  const quorum = policy.quorum ?? (named ? majority(named.length) : 1);
  const among = named ? ` among ${named.map(({ text }) => text).join(', ')}` : '';
  if (votes.length < quorum)
    return `policy requires ${counted(quorum, 'reviewer')}${among}, and it had ${votes.length}`;
  // Two models of one named reviewer do not stand in for another named reviewer.
  const absent = (named ?? []).filter((one) => !votes.some((vote) => isFrom(vote, one))).map(({ text }) => text);
  if (named && named.length - absent.length < Math.min(quorum, named.length))
    return `policy requires ${counted(quorum, 'reviewer')}${among}, and it lacked ${absent.join(', ')}`;
  return votes.some(({ verdict }) => verdict !== 'comment') ? null : `nobody${among} approved`;
}

function isFrom({ reviewer, backend }: Vote, { kind, text }: PolicyReviewer): boolean {
  return kind === 'spec' ? backend === text || backend.startsWith(`${text}:`) : reviewer === text;
}
