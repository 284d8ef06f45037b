import { GainsayError } from '../../core/errors.js';
import type { Run, WorkflowName } from '../../core/run.js';
import { advance, type Position } from '../steps/advance.js';
import type { Driver } from './driver.js';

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
  return advance(driver.flow(structuredClone(run.input)), run);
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
    return error instanceof GainsayError && error.code === 'run-mismatch';
  }
}
