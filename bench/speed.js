// Measures Gainsay's own time, memory and bytes. docs/figures.md gives the method. Name groups to run only those.
import { cpus } from 'node:os';
import { bundle } from '../scripts/bundle.js';
import { growth } from './speed/growth.js';
import { installedSize } from './speed/installed-size.js';
import { busyTrunk, changeGate, largeLedger } from './speed/ledger.js';
import { DIST } from './speed/repository.js';
import { largeRepository, laterRounds, slowPanel } from './speed/rounds.js';
import { syncOfNewEvents } from './speed/sync.js';

const GROUPS = {
  size: installedSize,
  ledger: largeLedger,
  sync: syncOfNewEvents,
  change: changeGate,
  trunk: busyTrunk,
  panel: slowPanel,
  rounds: laterRounds,
  growth,
  repository: largeRepository,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) {
  console.error(`"${unknown}" is not a group. Choose from: ${Object.keys(GROUPS).join(', ')}.`);
  process.exit(2);
}

await bundle(DIST);
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
console.log('| Measure | Result | At most | Detail |\n| --- | --- | --- | --- |');
for (const name of chosen) {
  for await (const { measure, value, limit, unit, detail } of GROUPS[name]()) {
    const shown = (number) => `${Number(number.toPrecision(3))}${unit}`;
    console.log(`| ${measure} | ${shown(value)}${value <= limit ? '' : ' (missed)'} | ${shown(limit)} | ${detail} |`);
    if (!(value <= limit)) process.exitCode = 1;
  }
}
