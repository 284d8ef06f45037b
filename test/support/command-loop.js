import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';

/* The program behind `runReused`. It runs the built command once for each message, as if it had just been started. */

const [node, , script, endMark] = process.argv;
const INTERRUPTED = 130;

for (let count = 0; ; count++) {
  const [{ args, cwd, env, input }] = await once(process, 'message');
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [node, script, ...args];
  process.exitCode = 0;
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });

  // The query makes Node evaluate the entry point again. All that it imports stays loaded.
  await import(`${pathToFileURL(script)}?${count}`);
  // A real process would end only when nothing is left to do, so a forgotten timer or server still hangs the test.
  await once(process, 'beforeExit');

  // The command remembers an interruption, so this process is of no further use.
  if (process.exitCode === INTERRUPTED) break;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal);
  for (const stream of [process.stdout, process.stderr]) {
    stream.removeAllListeners('error').write(`${endMark}${process.exitCode}\n`);
  }
}
