import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/* Preloaded into the command, this kills it at the point that DIE_AT names, such as "after renameSync spec.json". */

const [when, call, file] = process.env.DIE_AT.split(' ');
const real = fs[call];
fs[call] = (...args) => {
  if (!args.some((arg) => String(arg).endsWith(`/${file}`))) return real(...args);
  if (when === 'after') real(...args);
  return process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();
