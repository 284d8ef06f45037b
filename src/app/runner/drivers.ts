import type { WorkflowName } from '../../core/run.js';
import type { Driver } from './driver.js';

const DRIVERS: Record<WorkflowName, () => Promise<{ driver: Driver }>> = {
  consult: () => import('../consult/driver.js'),
  consolidate: () => import('../consolidate/driver.js'),
  receive: () => import('../receive/driver.js'),
};

export async function driverOf(workflow: WorkflowName): Promise<Driver> {
  return (await DRIVERS[workflow]()).driver;
}
