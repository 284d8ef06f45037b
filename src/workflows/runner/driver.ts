import type { Case } from '../../core/case.js';
import { hasCode } from '../../core/errors.js';
import type { Ending, Run, WorkflowName } from '../../core/run.js';
import type { Draft, Transaction } from '../../ledger/append.js';
import { advance, type Position } from '../steps/advance.js';
import type { Flow } from '../steps/step.js';
import type { Person, ResolvedSettings } from './session.js';

/** What a driver has to work with. */
export interface RunContext extends ResolvedSettings {
  /** As they stood before this step. */
  kase: Case;
  run: Run;
  /** A temporary folder that lasts as long as this call of the runner. */
  scratch: string;
  /** Who can be asked directly, for an answer that must not be recorded. */
  person: Person | undefined;
}

export type AddEvents = (draft: Draft, transaction: Transaction) => void;

export interface EffectContext extends RunContext {
  /** Adds events to the commit that records this effect's result. Like any transaction, `add` may run twice. */
  alongside(add: AddEvents): void;
}

/** The implementations of a workflow's list of effects. */
export type EffectHandlers<Listed> = {
  [Name in keyof Listed]: Listed[Name] extends (input: infer Input) => infer Result
    ? (input: Input, context: EffectContext) => Result | Promise<Result>
    : never;
};

/** Connects a workflow's pure steps to files, git and models. */
export interface Driver {
  /** Raise it whenever the workflow's steps, options or input change. A run of another version starts afresh. */
  version: number;
  flow(input: never): Flow<Ending>;
  /** The input for a run that replaces `context.run`, which may be of any earlier version. */
  restart(context: RunContext): object;
  effects: Record<string, (input: never, context: EffectContext) => unknown>;
  /** Throws if the run cannot end well as things stand, so that no task is done in vain. */
  beforeTask?(context: RunContext): void;
  /** What a task's result is checked against. */
  see?(context: RunContext): unknown;
}

const DRIVERS: Record<WorkflowName, () => Promise<{ driver: Driver }>> = {
  consult: () => import('../consult/effects/driver.js'),
  consolidate: () => import('../consolidate/effects/driver.js'),
  prove: () => import('../prove/effects/driver.js'),
  receive: () => import('../receive/effects/driver.js'),
};

export async function loadDriver(workflow: WorkflowName): Promise<Driver> {
  return (await DRIVERS[workflow]()).driver;
}

export function replayRun(driver: Driver, run: Run): Position {
  return advance(driver.flow(structuredClone(run.input) as never), run);
}

/** Whether a run is unfinished and cannot go on: it is of another version, or its results do not fit its steps. */
export function isOutdated(driver: Driver, run: Run): boolean {
  if (run.ending) return false;
  if (run.version !== driver.version) return true;
  try {
    replayRun(driver, run);
    return false;
  } catch (error) {
    // Any other error is the workflow's own, and is reported when the run is carried on.
    return hasCode(error, 'run-mismatch');
  }
}
