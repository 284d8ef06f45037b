import { mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { errorMessage } from '../src/core/errors.js';
import { exportCase } from '../src/views/export/export.js';
import { exporter as sarif } from '../src/views/export/sarif.js';
import { type Clone, makeClone, syncLedger } from './clone.js';
import { gateChange, listQueued, readChange } from './gate.js';
import { type Change, type Inputs, readInputs, readTrigger, type Trigger } from './inputs.js';
import { type Checked, report } from './report.js';
import { annotate, readVariable, setOutputs, summarize } from './runner.js';

const folder = mkdtempSync(join(readVariable('RUNNER_TEMP'), 'gainsay-'));
try {
  const inputs = readInputs();
  const trigger = readTrigger(inputs);
  const clone = makeClone(folder, inputs.token);
  await syncLedger(clone, false);
  const checked = await check(clone, inputs, trigger);
  const name = await report(clone, checked);
  if (inputs.sarif && name) {
    await exportCase(sarif, { ...clone, case: name, output: resolve(inputs.sarif) });
    setOutputs({ sarif: resolve(inputs.sarif) });
  }
  process.exitCode = checked.gate.open ? 0 : 1;
} catch (error) {
  annotate('error', errorMessage(error));
  summarize('error', errorMessage(error));
  setOutputs({ result: 'error', gate: 'error' });
  process.exitCode = 2;
} finally {
  rmSync(folder, { recursive: true, force: true });
}

async function check(clone: Clone, inputs: Inputs, trigger: Trigger): Promise<Checked> {
  const gateOnly = async (change: Change): Promise<Checked> => ({
    change,
    gate: await gateChange(clone, change),
    round: null,
  });
  if (trigger.kind === 'queue') {
    // The queue's own commit was never reviewed. It may go ahead if each pull request in it may.
    const all: Checked[] = [];
    for (const change of await listQueued(clone, trigger)) all.push(await gateOnly(change));
    return all.find(({ gate }) => !gate.open) ?? (all.at(-1) as Checked);
  }
  const change = trigger.kind === 'pull' ? trigger.change : await readChange(clone, trigger.number);
  if (!inputs.review) return gateOnly(change);
  if (trigger.kind === 'pull' && trigger.isReadOnly) {
    annotate('notice', "A fork's run has no secrets, so it only asks the gate. A maintainer has to start its review.");
    return gateOnly(change);
  }
  const { reviewChange } = await import('./review.js');
  return { change, ...(await reviewChange(clone, inputs, change)) };
}
