import { existsSync } from 'node:fs';
import { findRoundBehind, type Round } from '../core/case.js';
import { orNull } from '../core/errors.js';
import type { CaseVerdict } from '../core/obstacles.js';
import { isIncremental } from '../core/round.js';
import type { LedgerView } from '../ledger/view.js';
import { readDocument } from '../subjects/document/read-document.js';
import { absolutePath, typedPath } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

/** What a round's approval does not vouch for. Neither closes the gate. */
export interface ApprovalLimits {
  /** The changed files that its reviewers were not sent. */
  unseen: { path: string; reason: string }[];
  /** The references that it was judged against, and that have since changed or gone. */
  changed_references: string[];
}

export const NO_LIMITS: ApprovalLimits = { unseen: [], changed_references: [] };

export function findApprovalLimits(
  workspace: Workspace,
  view: LedgerView,
  { kase, verdict }: CaseVerdict,
): ApprovalLimits {
  const round = findRoundBehind(kase, verdict);
  if (!round) return NO_LIMITS;
  return {
    unseen: listUnseenFiles(round),
    changed_references: [...listReferences(workspace, round), ...(round.against?.files ?? [])]
      .map(({ path, digest }) => ({ typed: typedPath(workspace, path), digest }))
      .filter(({ typed, digest }) => orNull(() => readDocument(workspace, view, typed))?.subject.digest !== digest)
      .map(({ typed }) => typed),
  };
}

/** A consultation's reviewers read copies named `references/PATH`. Only a copy of one of the project's files can go stale. */
function listReferences(workspace: Workspace, { references, occasion }: Round): Round['references'] {
  if (!occasion?.startsWith('consult ')) return references;
  return references
    .map((one) => ({ ...one, path: one.path.replace(/^references\//, '') }))
    .filter(({ path }) => existsSync(absolutePath(workspace, path)));
}

function listUnseenFiles(round: Round): ApprovalLimits['unseen'] {
  if (round.left_out) return round.left_out.map(({ path, reason }) => ({ path, reason }));
  // A round that was stored with no such list still says what each packet covered.
  if (round.subject.kind !== 'change' || isIncremental(round)) return [];
  const covered = new Set(round.panel.flatMap(({ parts }) => parts.flatMap(({ covers }) => covers)));
  return round.subject.paths
    .filter((entry) => entry.new && !covered.has(entry.path))
    .map(({ path }) => ({ path, reason: 'left out' }));
}
