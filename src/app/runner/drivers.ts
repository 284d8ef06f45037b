import { GainsayError } from '../../core/errors.js';
import type { WorkflowName } from '../../core/run.js';
import type { Driver } from './driver.js';

const DRIVERS: Partial<Record<WorkflowName, () => Promise<{ driver: Driver }>>> = {
  consult: () => import('../consult/driver.js'),
  receive: () => import('../receive/driver.js'),
};

export async function driverOf(workflow: WorkflowName): Promise<Driver> {
  const load = DRIVERS[workflow];
  if (!load) throw new GainsayError('unknown-workflow', `This Gainsay cannot run ${workflow}.`);
  return (await load()).driver;
}
