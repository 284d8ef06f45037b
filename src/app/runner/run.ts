import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { nextNumber } from '../../core/labels.js';
import type { Channel, Run, WorkflowName } from '../../core/run.js';
import { shellWord } from '../../core/text.js';
import type { Draft, Transaction } from '../../ledger/append.js';
import { viewLedger } from '../../ledger/view.js';
import type { PendingStep } from '../../workflows/advance.js';
import { decide } from '../../workflows/question.js';
import { caseNow } from '../cases.js';
import { storedPath } from '../files.js';
import { type CaseTarget, openCase, record } from '../record.js';
import { withScratch } from '../scratch.js';
import { openWorkspace, refuseIfNested } from '../workspace.js';
import { changedSince } from './host-writes.js';
import { type Located, locateRun } from './locate.js';
import { proceed, type StepResult } from './proceed.js';
import { openSession, type RunOptions, type RunPlace, type Session, settle } from './session.js';
import { saveSettings } from './settings.js';
import { judged } from './task.js';
import { inTurn } from './turn.js';

export interface NewRun {
  target: CaseTarget;
  workflow: WorkflowName;
  /** JSON. A function runs inside the transaction that starts the run, and may add events of its own. */
  input: object | ((draft: Draft, transaction: Transaction) => object);
}

/** Records a new run and carries it as far as it can go. */
export async function beginRun(
  place: RunPlace,
  { target, workflow, input }: NewRun,
  options: RunOptions,
): Promise<StepResult> {
  const { workspace } = place;
  const { settings } = await settle(workspace, options, null);
  const kase = await record(workspace, (transaction): Case => {
    const draft = openCase(transaction, target);
    const given = typeof input === 'function' ? input(draft, transaction) : input;
    const number = nextNumber(draft.kase.runs.map((run) => run.number));
    // Saved first, so that no run is ever without its settings. Those of an attempt that loses a race are never read.
    for (const { id } of draft.add({ type: 'run.started', number, workflow, input: given }))
      saveSettings(workspace.store, id, settings);
    return draft.kase;
  });
  return resumeRun({ place, kase, run: kase.runs.at(-1) as Run }, options);
}

/** Carries a run on from where it stands. `first` may record the pending step. */
export function resumeRun(
  { place, kase, run }: Located,
  options: RunOptions,
  first?: (session: Session) => Promise<void>,
): Promise<StepResult> {
  refuseIfNested(place.workspace);
  const carryOn = async (scratch: string): Promise<StepResult> => {
    // Whoever had the turn before may have recorded steps.
    const now = caseNow(viewLedger(place.workspace.store), kase);
    const session = await openSession(place, { kase: now, run, scratch }, options);
    await first?.(session);
    // What this call changed of the settings is saved only now that it has not been refused.
    session.change({});
    options.onRun?.(place.label);
    return proceed(session).catch((error) => {
      if (!place.workspace.signal?.aborted) throw error;
      const command = `gainsay ${run.workflow === 'consult' ? 'consult --resume' : 'next'} ${shellWord(place.label)}`;
      throw new GainsayError('interrupted', `Interrupted. Nothing is lost. Go on with: ${command}`, { cause: error });
    });
  };
  return inTurn(place, run.id, () => withScratch(place.workspace, carryOn));
}

type Named = RunOptions & { case: string };

/** Shows the pending step again, having first done whatever Gainsay can do by itself. */
export async function next(options: Named): Promise<StepResult> {
  return resumeRun(await locateRun(openWorkspace(options), options), options);
}

/** Takes the host's result for a task. `file` is where it came from, if that is a file. */
export async function submit(
  options: Named & { step: string; result: unknown; file?: string | undefined },
): Promise<StepResult> {
  const here = openWorkspace(options);
  return resumeRun(await locateRun(here, options), options, async (session) => {
    const task = pendingStep(session, options.step, 'task');
    const { context, driver, roles } = session;
    const { handed } = context.settings;
    if (roles[task.role] && handed?.step !== task.id) {
      throw new GainsayError(
        'not-yours',
        `Step ${task.id} is for ${roles[task.role]?.name}. Run "gainsay next ${shellWord(session.label)}" to have it done.`,
      );
    }
    const { result, violations } = await judged(task, options.result, { driver, context });
    if (violations.length > 0) {
      const list = violations.map((one) => `- ${one}`).join('\n');
      throw new GainsayError(
        'refused',
        `The result is refused, and nothing was recorded. Mend each of these and submit it again:\n${list}`,
      );
    }
    const own = options.file === undefined ? null : storedPath(here, options.file);
    const isWatched = task.access !== 'write' && handed?.step === task.id;
    const changed = isWatched ? changedSince(handed.files, context).filter((path) => path !== own) : [];
    if (changed.length > 0)
      context.workspace.warn(`Files changed during "${task.title}", which may not write: ${changed.join(', ')}`);
    if (!(await session.complete(task.id, result, { kind: 'host', ...(changed.length > 0 && { changed }) })))
      throw stale(session, task.id);
  });
}

/** Takes a person's answer to a question. */
export async function answer(options: Named & { step: string; text: string; via: Channel }): Promise<StepResult> {
  return resumeRun(await locateRun(openWorkspace(options), options), options, async (session) => {
    const { id, question } = pendingStep(session, options.step, 'question');
    if (!(await session.complete(id, decide(question, options.text, options.via), { kind: 'person' })))
      throw stale(session, id);
  });
}

function pendingStep<Kind extends 'task' | 'question'>(
  session: Session,
  id: string,
  kind: Kind,
): Extract<PendingStep, { kind: Kind }> {
  const step = session.position().pending.find((one) => one.id === id && one.kind !== 'action');
  if (!step) throw stale(session, id);
  if (step.kind === kind) return step as Extract<PendingStep, { kind: Kind }>;
  const verb = step.kind === 'task' ? 'submit' : 'answer';
  throw new GainsayError('wrong-step', `Step ${id} is a ${step.kind}. Use "${verb}" for it.`);
}

function stale({ label }: Session, id: string): GainsayError {
  return new GainsayError(
    'stale-step',
    `Step ${id} is not pending, and nothing was changed. "gainsay next ${shellWord(label)}" shows the one that is.`,
  );
}
