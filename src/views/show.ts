import { existsSync } from 'node:fs';
import { requireCase } from '../cases/find-case.js';
import type { Disposition } from '../core/answer.js';
import type { Case, Finding } from '../core/case.js';
import type { Claim } from '../core/events.js';
import { findingNamed, ranked } from '../core/finding.js';
import {
  type FindingView,
  findingView,
  type RoundView,
  roundView,
  type VerdictView,
  verdictView,
} from '../core/public-views.js';
import { collectReviews } from '../core/round.js';
import { keptPath } from '../ledger/kept.js';
import { viewLedger } from '../ledger/view.js';
import { ensureConfigLoaded } from '../workspace/config.js';
import { type Context, openWorkspace } from '../workspace/workspace.js';

export interface FindingDetail extends FindingView {
  /** Each reviewer's own words and severity. */
  claims: (Omit<Claim, 'position'> & { round: number | null })[];
  /** Everything said about it since, oldest first. `unsigned` is set if it lacks a signature that policy asks for. */
  answers: (Disposition & { round: number | null; by: string; at: string; unsigned?: true })[];
}

export interface Shown {
  case: string;
  findings: FindingDetail[];
  rounds: RoundView[];
  verdicts: VerdictView[];
  /** The files on this machine that hold what reviewers printed. */
  raw_replies: { round: number; reviewer: string; file: string }[];
}

/** A case in every reviewer's own words, or one of its findings. */
export async function show(options: Context & { case: string; finding?: string | undefined }): Promise<Shown> {
  const workspace = openWorkspace(options);
  await ensureConfigLoaded(workspace);
  const { store } = workspace;
  const kase = requireCase(viewLedger(store), options.case);
  const one = options.finding === undefined ? null : findingNamed(kase, options.finding);
  const replies = kase.rounds.flatMap((round) =>
    collectReviews(round)
      .filter(
        ({ member }) => one?.claims.some((claim) => claim.round === round.id && claim.reviewer === member.name) ?? true,
      )
      .flatMap(({ member, replies: digests }) =>
        digests.map((digest) => ({
          round: round.number,
          reviewer: member.name,
          file: keptPath(store, 'replies', digest),
        })),
      ),
  );
  return {
    case: kase.label,
    findings: (one ? [one] : ranked(kase.findings)).map((finding) => findingDetail(kase, finding)),
    rounds: one ? [] : kase.rounds.map(roundView),
    verdicts: one ? [] : kase.verdicts.map((verdict) => verdictView(kase, verdict)),
    raw_replies: replies.filter(({ file }) => existsSync(file)),
  };
}

export function findingDetail(kase: Case, finding: Finding): FindingDetail {
  const roundNumber = (round: string | null): number | null =>
    kase.rounds.find(({ id }) => id === round)?.number ?? null;
  return {
    ...findingView(kase, finding),
    claims: finding.claims.map(({ position: _, round, ...claim }) => ({ ...claim, round: roundNumber(round) })),
    answers: finding.answers.map(({ disposition, round, by, at, unsigned }) => ({
      ...disposition,
      round: roundNumber(round),
      by,
      at,
      ...(unsigned && { unsigned }),
    })),
  };
}
