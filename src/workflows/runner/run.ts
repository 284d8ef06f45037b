import { readCase } from '../../cases/find-case.js';
import { type CaseTarget, openCase, record } from '../../cases/record.js';
import { GainsayError } from '../../core/errors.js';
import { nextNumber } from '../../core/labels.js';
import type { Channel, Run, WorkflowName } from '../../core/run.js';
import { shellWord } from '../../core/text.js';
import type { Draft, Transaction } from '../../ledger/append.js';
import { viewLedger } from '../../ledger/view.js';
import { storedPath } from '../../workspace/files.js';
import { withScratch } from '../../workspace/scratch.js';
import { openWorkspace, refuseIfNested } from '../../workspace/workspace.js';
import type { PendingStep } from '../steps/advance.js';
import { decisionsToKeep } from '../steps/kept-decisions.js';
import { decide } from '../steps/question.js';
import { isOutdated, loadDriver } from './driver.js';
import { type Located, locateRun } from './find-run.js';
import { listChangedSince } from './host-writes.js';
import { isOwnRun, noteOwnEvents } from './own-run.js';
import { endedResult, proceed, type StepResult } from './proceed.js';
import { withRunLock } from './run-lock.js';
import {
  openSession,
  type ResolvedSettings,
  type RunOptions,
  type RunPlace,
  resolveSettings,
  type Session,
} from './session.js';
import { saveSettings } from './settings.js';
import { checkResult } from './task.js';

export interface NewRun {
  target: CaseTarget;
  workflow: WorkflowName;
  /** JSON. A function runs inside the transaction that starts the run, and may add events of its own. */
  input: object | ((draft: Draft, transaction: Transaction) => object);
  /** By default, from the call's options alone. */
  resolved?: ResolvedSettings | undefined;
}

/** Records a new run and carries it as far as it can go. It keeps the decisions of an outdated run that it replaces. */
export async function beginRun(place: RunPlace, start: NewRun, options: RunOptions): Promise<StepResult> {
  const { workspace } = place;
  const { target, workflow, input } = start;
  const resolved = start.resolved ?? (await resolveSettings(workspace, options, null));
  const driver = await loadDriver(workflow);
  const { kase, replaced } = await record(workspace, (transaction) => {
    const draft = openCase(transaction, target);
    const given = typeof input === 'function' ? input(draft, transaction) : input;
    const number = nextNumber(draft.kase.runs.map((run) => run.number));
    const last = draft.kase.runs.at(-1);
    const isOurs =
      last?.workflow === workflow && (workflow === 'consult' || isOwnRun(workspace.store, draft.kase, last));
    const replaced = isOurs && isOutdated(driver, last) ? last : null;
    const kept = replaced ? decisionsToKeep(replaced) : undefined;
    const started = draft.add({ type: 'run.started', number, workflow, version: driver.version, input: given, kept });
    // Saved before the commit, so that no run is ever without its settings. Those of an attempt that loses a race are never read.
    for (const { id } of started) {
      saveSettings(workspace.store, id, resolved.settings);
      // A consultation has a ledger of its own, which is never synced and may be copied to another machine.
      if (workflow !== 'consult') noteOwnEvents(workspace.store, id, started);
    }
    return { kase: draft.kase, replaced };
  });
  if (replaced)
    workspace.warn(`${describeOtherVersion(replaced)}, so it starts afresh. The person's decisions are kept.`);
  return resumeRun({ place, kase, run: kase.runs.at(-1) as Run, resolved }, options);
}

function describeOtherVersion({ workflow }: Run): string {
  return `The unfinished run was stored by another version of ${workflow}`;
}

/** A result or an answer that a call brings, and the means to record it. */
interface Submission {
  step: string;
  /** False if another process has recorded that step first. */
  record(session: Session): Promise<boolean>;
}

/** Carries a run on from where it stands. A run that has ended is only read, and an outdated one starts afresh. */
export async function resumeRun(
  located: Located & Pick<NewRun, 'resolved'>,
  options: RunOptions,
  reply?: Submission,
): Promise<StepResult> {
  const { place, resolved } = located;
  const { id, ending } = located.run;
  refuseIfNested(place.workspace);
  if (ending && reply) throw staleStepError(place, reply.step);
  if (ending) return endedResult(place, located.run.workflow, ending);

  const continueRun = async (scratch: string): Promise<StepResult> => {
    // Whoever held the lock before may have recorded steps, ended the run, or replaced it.
    const kase = readCase(viewLedger(place.workspace.store), located.kase);
    const run = kase.runs.find((one) => one.id === id) as Run;
    if (run.ending) return resumeRun({ place, kase, run }, options, reply);
    const session = await openSession(place, { kase, run, scratch, resolved }, options);
    if (isOutdated(session.driver, run)) return restartRun(place, session, options, reply);
    if (reply && !(await reply.record(session))) throw staleStepError(place, reply.step);
    // Saves this call's settings, now that its result or answer has been accepted.
    // A call that brings no result or answer may come from a host that has lost its context.
    session.change(reply && !session.context.roles.author ? {} : { shownToHost: undefined });
    options.onRun?.(place.label);
    return proceed(session).catch((error) => {
      if (!place.workspace.signal?.aborted) throw error;
      const command = `gainsay ${run.workflow === 'consult' ? 'consult --resume' : 'next'} ${shellWord(place.label)}`;
      throw new GainsayError('interrupted', `Interrupted. Nothing is lost. Go on with: ${command}`, { cause: error });
    });
  };
  return withRunLock(place, id, () => withScratch(place.workspace, continueRun));
}

function restartRun(
  place: RunPlace,
  { driver, context }: Session,
  options: RunOptions,
  reply?: Submission,
): Promise<StepResult> {
  const { kase, run } = context;
  const latest = kase.runs.at(-1) as Run;
  if (run.version > driver.version)
    throw new GainsayError('newer-run', `${describeOtherVersion(run)}. Upgrade Gainsay to go on.`);
  // The reply is to a step as the other version showed it.
  if (reply) {
    const next = `"gainsay next ${shellWord(place.label)}" starts it afresh, and keeps the decisions so far.`;
    throw new GainsayError('stale-step', `${describeOtherVersion(run)}, so nothing was recorded. ${next}`);
  }
  if (latest.id !== run.id) return resumeRun({ place, kase, run: latest }, options);
  const input = driver.restart(context);
  return beginRun(place, { target: kase, workflow: run.workflow, input, resolved: context }, options);
}

type Named = RunOptions & { case: string };

/** Shows the pending step again, having first done whatever Gainsay can do by itself. */
export async function next(options: Named): Promise<StepResult> {
  return resumeRun(locateRun(openWorkspace(options), options), options);
}

/** Takes the host's result for a task. `file` is where it came from, if that is a file. */
export async function submit(
  options: Named & { step: string; result: unknown; file?: string | undefined },
): Promise<StepResult> {
  const here = openWorkspace(options);
  const recordResult = async (session: Session): Promise<boolean> => {
    const task = findPendingStep(session, options.step, 'task');
    const { context, driver } = session;
    const { hostTask } = context.settings;
    const model = context.roles[task.role];
    if (model && hostTask?.step !== task.id) {
      throw new GainsayError(
        'not-yours',
        `Step ${task.id} is for ${model.name}. Run "gainsay next ${shellWord(session.label)}" to have it done.`,
      );
    }
    const { result, violations } = await checkResult(task, options.result, { driver, context });
    if (violations.length > 0) {
      const list = violations.map((one) => `- ${one}`).join('\n');
      throw new GainsayError(
        'refused',
        `The result is refused, and nothing was recorded. Mend each of these and submit it again:\n${list}`,
      );
    }
    const own = options.file === undefined ? null : storedPath(here, options.file);
    const isWatched = task.access !== 'write' && hostTask?.step === task.id;
    const changed = isWatched ? listChangedSince(hostTask.files, context).filter((path) => path !== own) : [];
    if (changed.length > 0)
      context.workspace.warn(`Files changed during "${task.title}", which may not write: ${changed.join(', ')}`);
    return session.complete(task, result, { kind: 'host', ...(changed.length > 0 && { changed }) });
  };
  return resumeRun(locateRun(here, options), options, { step: options.step, record: recordResult });
}

/** Takes a person's answer to a question. */
export async function answer(options: Named & { step: string; text: string; via: Channel }): Promise<StepResult> {
  const recordAnswer = (session: Session): Promise<boolean> => {
    const step = findPendingStep(session, options.step, 'question');
    return session.complete(step, decide(step.question, options.text, options.via), { kind: 'person' });
  };
  return resumeRun(locateRun(openWorkspace(options), options), options, { step: options.step, record: recordAnswer });
}

function findPendingStep<Kind extends 'task' | 'question'>(
  session: Session,
  id: string,
  kind: Kind,
): Extract<PendingStep, { kind: Kind }> {
  const step = session.position().pending.find((one) => one.id === id && one.kind !== 'action');
  if (!step) throw staleStepError(session, id);
  if (step.kind === kind) return step as Extract<PendingStep, { kind: Kind }>;
  const verb = step.kind === 'task' ? 'submit' : 'answer';
  throw new GainsayError('wrong-step', `Step ${id} is a ${step.kind}. Use "${verb}" for it.`);
}

function staleStepError({ label }: { label: string }, id: string): GainsayError {
  return new GainsayError(
    'stale-step',
    `Step ${id} is not pending, and nothing was changed. "gainsay next ${shellWord(label)}" shows the one that is.`,
  );
}
