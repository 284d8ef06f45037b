import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Access } from '../../agents/agent.js';
import { addVerdict, type CaseTarget, openCase, record } from '../../cases/record.js';
import { readHistory } from '../../cases/related-cases.js';
import type { Case, Round } from '../../core/case.js';
import { LINT } from '../../core/finding.js';
import { inParallel } from '../../core/in-parallel.js';
import { nextNumber } from '../../core/labels.js';
import { NO_USAGE } from '../../core/review.js';
import { collectVotes, isIncremental } from '../../core/round.js';
import { counted } from '../../core/text.js';
import { keep } from '../../ledger/kept.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import type { Workspace } from '../../workspace/workspace.js';
import { buildClosing } from '../decide/closing.js';
import { lintReading } from '../decide/lint-review.js';
import { callReviewer } from './call.js';
import type { Call, RoundPlan, RoundRequest } from './plan.js';

const PARTS_AT_ONCE = 4;

/**
 * Carries a plan out: starts the round unless it is resumed, saves each review as it arrives, and closes the round
 * together with its verdict. Killed at any point, it is resumed by planning again.
 */
export async function holdRound(
  workspace: Workspace,
  { target, request, plan, scratch }: { target: CaseTarget; request: RoundRequest; plan: RoundPlan; scratch: string },
): Promise<{ kase: Case; round: Round }> {
  const round = plan.resumes?.id ?? (await start(workspace, target, request, plan));
  const folder = join(mkdtempSync(join(scratch, 'round-')), 'files');
  const mayRead = ({ model }: Call): boolean => !request.blind && model.agent.usesFiles;
  if (plan.calls.some(mayRead)) request.material.copyTo(folder);

  const names = [...new Set(plan.calls.map(({ model }) => model.name))];
  await inParallel(names, names.length, (reviewer) => {
    const calls = plan.calls.filter(({ model }) => model.name === reviewer);
    const parts = plan.start.panel.find(({ name }) => name === reviewer)?.parts.length ?? 1;
    return inParallel(calls, PARTS_AT_ONCE, async (call) => {
      const name = parts > 1 ? `${reviewer} (part ${call.part + 1} of ${parts})` : reviewer;
      const access: Access = mayRead(call) ? { kind: 'read', folder } : { kind: 'none' };
      workspace.progress({ kind: 'started', name, task: 'reviewing' });
      const { raw, ...answered } = await callReviewer(workspace, request, call, { scratch, access });
      const reply = raw === '' ? null : keep(workspace.store, 'replies', raw);
      await record(workspace, (transaction) => {
        transaction
          .draft(target)
          .add({ type: 'review.received', round, reviewer, part: call.part, reply, ...answered });
      });
      const { verdict, error, findings } = answered.reading;
      workspace.progress({
        kind: 'finished',
        name,
        result: verdict,
        detail: error ?? counted(findings.length, 'finding'),
      });
    });
  });
  return closeRound(workspace, target, request.material.snapshot, round);
}

/** Lint's review is recorded with the start, so no round is ever without it. */
function start(workspace: Workspace, target: CaseTarget, request: RoundRequest, plan: RoundPlan): Promise<string> {
  const { material, panel, phase } = request;
  const linted = panel.some(({ agent }) => agent === null) ? material.lint(phase) : null;
  material.retain();
  for (const packet of new Set(plan.calls.map((call) => call.packet))) keep(workspace.store, 'packets', packet);
  return record(workspace, (transaction) => {
    const draft = openCase(transaction, target);
    const { kase } = draft;
    const [started] = draft.add({ ...plan.start, number: nextNumber(kase.rounds.map(({ number }) => number)) });
    const round = started?.id as string;
    if (linted) {
      const reading = lintReading(linted, kase);
      draft.add({
        type: 'review.received',
        round,
        reviewer: LINT,
        part: 0,
        reading,
        reply: null,
        usage: NO_USAGE,
        seconds: 0,
      });
    }
    return round;
  });
}

/** Takes in the reviews that have arrived, and records the verdict that they come to. */
export function closeRound(
  workspace: Workspace,
  target: CaseTarget,
  snapshot: Snapshot,
  id: string,
): Promise<{ kase: Case; round: Round }> {
  return record(workspace, (transaction) => {
    const draft = transaction.draft(target);
    const current = (): Round => draft.kase.rounds.find((round) => round.id === id) as Round;
    const open = current();
    if (open.outcome === null || open.reviews.some((review) => !open.counted.has(review.id))) {
      const closing = buildClosing(
        draft.kase,
        open,
        snapshot,
        readHistory(workspace, transaction.view, open.subject, draft.kase),
      );
      draft.add(closing);
      const verdict = ({ approved: 'approved', changes: 'rejected', inconclusive: null } as const)[closing.outcome];
      const votes = collectVotes(open);
      const earlier = draft.kase.verdicts.findLast(({ source }) => source.kind === 'round' && source.round === id);
      // An approval that a late reviewer joins is recorded again, since policy counts its votes.
      const hasMoreVotes = earlier?.source.kind === 'round' && earlier.source.votes.length < votes.length;
      if (verdict && (earlier?.verdict !== verdict || (verdict === 'approved' && hasMoreVotes))) {
        const source = { kind: 'round', round: id, votes, incremental: isIncremental(open) } as const;
        addVerdict(workspace, transaction, draft, { verdict, subject: open.subject, source, message: '' });
      }
    }
    return { kase: draft.kase, round: current() };
  });
}
