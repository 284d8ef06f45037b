import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Access } from '../../agents/agent.js';
import { type CaseTarget, openCase, record, recordEvents } from '../../cases/record.js';
import { errorMessage, hasCode } from '../../core/errors.js';
import { LINT } from '../../core/finding.js';
import { inParallel } from '../../core/in-parallel.js';
import { nextNumber } from '../../core/labels.js';
import { memoize } from '../../core/memoize.js';
import { NO_USAGE, type Reading } from '../../core/review.js';
import { counted } from '../../core/text.js';
import { keep } from '../../ledger/kept.js';
import { whileRoundRuns } from '../../ledger/running-rounds.js';
import type { Workspace } from '../../workspace/workspace.js';
import { lintReading } from '../decide/lint-review.js';
import { checkAnswers } from '../ground/requirement-answers.js';
import type { Model, Reviewer } from '../prepare/panel.js';
import { callReviewer } from './call.js';
import { closeRound, type HeldRound } from './close.js';
import type { PlannedCall, RoundPlan, RoundRequest } from './plan.js';

const PARTS_AT_ONCE = 4;

export interface RoundJob {
  target: CaseTarget;
  request: RoundRequest;
  plan: RoundPlan;
  scratch: string;
  /** Shown if the round is interrupted. A workflow has none, since `next` resumes it. */
  resumeCommand?: string;
}

/** Carries out what `planRound` decided. If the process is killed at any stage, planning again resumes the round. */
export function holdRound(workspace: Workspace, job: RoundJob): Promise<HeldRound> {
  const note = { key: job.plan.start.key, cwd: workspace.cwd, command: job.resumeCommand ?? null };
  return whileRoundRuns(workspace.store, note, async () => {
    const round = job.plan.resumes?.id ?? (await startRound(workspace, job));
    await callReviewers(workspace, job, round);
    return closeRound(workspace, job.target, job.request.material.snapshot, round);
  });
}

/** Gives the new round's id. Lint's review is recorded with the start, so no round is ever without it. */
function startRound(workspace: Workspace, { target, request, plan }: RoundJob): Promise<string> {
  const { material, panel, phase } = request;
  const linted = panel.some(({ agent }) => agent === null) ? material.lint(phase) : null;
  material.retain();
  for (const packet of new Set(plan.calls.map((call) => call.packet))) keep(workspace.store, 'packets', packet);
  return record(workspace, (transaction) => {
    const draft = openCase(transaction, target);
    const { kase } = draft;
    const [started] = draft.add({ ...plan.start, number: nextNumber(kase.rounds.map(({ number }) => number)) });
    const round = started?.id as string;
    const noCall = { part: 0, reply: null, usage: NO_USAGE, seconds: 0 };
    const reading = linted && lintReading(linted, kase, { isSigned: Boolean(started?.signer) });
    if (reading) draft.add({ type: 'review.received', round, reviewer: LINT, reading, ...noCall });
    return round;
  });
}

/** Calls all reviewers at once, and the fallback of each that fails. Each review is recorded as it arrives. */
async function callReviewers(workspace: Workspace, job: RoundJob, round: string): Promise<void> {
  const { target, request, plan, scratch } = job;
  const copyFiles = memoize(() => {
    const folder = join(mkdtempSync(join(scratch, 'round-')), 'files');
    request.material.copyTo(folder);
    return folder;
  });
  const chooseAccess = ({ agent }: Model): Access =>
    request.blind || !agent.usesFiles ? { kind: 'none' } : { kind: 'read', folder: copyFiles() };

  /** Says whether every call gave a review. */
  async function makeCalls(calls: PlannedCall[], parts: number): Promise<boolean> {
    let isWhole = true;
    await inParallel(calls, PARTS_AT_ONCE, async (call) => {
      const reviewer = call.model.name;
      const name = parts > 1 ? `${reviewer} (part ${call.part + 1} of ${parts})` : reviewer;
      const access = chooseAccess(call.model);
      workspace.progress({ kind: 'started', name, task: 'reviewing' });
      const { raw, ...answered } = await callReviewer(workspace, request, call, { scratch, access });
      const reading = checkAgainstPlan(job, call, answered.reading);
      const reply = raw === '' ? null : keep(workspace.store, 'replies', raw);
      const received = { round, reviewer, part: call.part, reply, ...answered, reading };
      await recordEvents(workspace, target, { type: 'review.received', ...received });
      const { verdict, error, findings } = reading;
      const detail = error ?? counted(findings.length, 'finding');
      workspace.progress({ kind: 'finished', name, result: verdict, detail });
      isWhole &&= verdict !== 'none';
    });
    return isWhole;
  }

  // No model may vote twice, so one that is on the panel, or has replaced another member, is passed over.
  const called: Reviewer[] = [...request.panel];
  async function callFallback(failed: string, model: Model | undefined): Promise<void> {
    if (!model) return;
    const isCalled = called.some(({ name, settings }) => name === model.name || settings === model.settings);
    called.push(model);
    const planned = isCalled ? null : planOrWarn(workspace, () => plan.planFallback(model, failed));
    if (!planned) return callFallback(failed, model.fallback);
    const { member, calls, parts } = planned;
    if (member) {
      workspace.warn(`${failed} gave no review, so its fallback ${model.name} is called.`);
      for (const { packet } of calls) keep(workspace.store, 'packets', packet);
      await recordEvents(workspace, target, { type: 'reviewer.added', round, member });
    }
    if (!(await makeCalls(calls, parts))) await callFallback(failed, model.fallback);
  }

  // The copy is made before any call, so that a failure to make it costs nothing.
  for (const { model } of plan.calls) chooseAccess(model);
  const { panel } = plan.start;
  await inParallel(panel, panel.length, async ({ name, parts }) => {
    const calls = plan.calls.filter(({ model }) => model.name === name);
    if (!(await makeCalls(calls, parts.length))) await callFallback(name, calls[0]?.model.fallback);
  });
}

function checkAgainstPlan({ request, plan }: RoundJob, { model, part }: PlannedCall, reading: Reading): Reading {
  if (!request.against) return reading;
  const earlier = plan.resumes?.reviews.findLast(
    (one) => one.reviewer === model.name && one.part === part && one.reading.requirements,
  );
  return checkAnswers(reading, request.against.stored, request.material.snapshot, earlier?.reading.requirements ?? []);
}

/** A fallback that cannot take the subject must not lose the reviews of the others. */
function planOrWarn<Planned>(workspace: Workspace, plan: () => Planned): Planned | null {
  try {
    return plan();
  } catch (error) {
    if (!hasCode(error, 'too-large')) throw error;
    workspace.warn(errorMessage(error));
    return null;
  }
}
