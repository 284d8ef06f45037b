import { DEFAULT_BLOCK_ON } from './blocking.js';
import type { Verdict } from './case.js';
import type { Vote } from './events.js';
import { isAtLeast, type Severity } from './review.js';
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
  /** A file in git's allowed-signers format. Only what one of its keys has signed can open a gate. */
  signers?: string | undefined;
}

/** A spec is matched with how a vote was really obtained, so calling a command "claude" does not make it Claude. */
export interface PolicyReviewer {
  kind: 'spec' | 'name';
  text: string;
}

export function majority(count: number): number {
  return Math.floor(count / 2) + 1;
}

/** The policy for a change that proposes another than its base has. It can add requirements, and remove none. */
export function keepStricter(accepted: Policy, proposed: Policy): Policy {
  const policy = { ...proposed, ...accepted };
  if (accepted.block_on || proposed.block_on) {
    const [before = DEFAULT_BLOCK_ON, after = DEFAULT_BLOCK_ON] = [accepted.block_on, proposed.block_on];
    policy.block_on = isAtLeast(after, before) ? before : after;
  }
  const quorum = accepted.quorum ?? majority(accepted.reviewers?.length ?? 0);
  if (proposed.quorum) policy.quorum = Math.max(quorum, proposed.quorum);
  if (proposed.max_rounds) policy.max_rounds = Math.min(proposed.max_rounds, accepted.max_rounds ?? Infinity);
  if (proposed.require_person) policy.require_person = true;
  if (proposed.full_rounds) policy.full_rounds = true;
  return policy;
}

/** Whether the verdict would need a signature to count, and has no good one. */
export function lacksSignature({ unsigned, signer }: Verdict, { signers }: Policy): boolean {
  return Boolean(unsigned || (signers && !signer));
}

/** Why the approval does not open the gate, or null if it does. */
export function policyShortfall(approval: Verdict, policy: Policy): string | null {
  const { source } = approval;
  if (source.kind === 'import') return 'it was imported';
  if (lacksSignature(approval, policy))
    return `it has no good signature from a key in ${policy.signers ?? 'the signers file'}`;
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
