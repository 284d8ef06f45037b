import { isAbsolute } from 'node:path';
import type { Environment } from '../../agents/agent.js';
import { findProgram } from '../../agents/find-program.js';
import { shellWord } from '../../core/text.js';

/** The words that start Gainsay. */
export type Launcher = [command: string, ...args: string[]];

export interface Server {
  command: string;
  args: string[];
}

/** The bare name still works after an upgrade. It will not do if only npm's PATH has it, or on Windows (it needs a shell). */
export function chooseLauncher(script: string, env: Environment): Launcher {
  const found = findProgram('gainsay', env);
  const lasts = found && !/node_modules.\.bin/.test(found) && process.platform !== 'win32';
  return lasts ? ['gainsay'] : [process.execPath, script];
}

export function commandLine(launcher: Launcher, ...args: string[]): string {
  return [...launcher, ...args].map(shellWord).join(' ');
}

/** Without `&`, PowerShell takes a quoted program for text. It also ends a string at a curly quote. */
export function powerShellLine(launcher: Launcher, ...args: string[]): string {
  const words = [...launcher, ...args].map((word) => `'${word.replace(/['\u2018-\u201B]/g, '$&$&')}'`);
  return `& ${words.join(' ')}`;
}

export function serverEntry([command, ...args]: Launcher): Server {
  return { command, args: [...args, 'mcp'] };
}

/** Whether a server is started as some `init` would start it. One that is started otherwise is the user's. */
export function isOurServer(entry: unknown): boolean {
  const { command, args } = (entry ?? {}) as Partial<Record<keyof Server, unknown>>;
  if (typeof command !== 'string' || !Array.isArray(args) || args.at(-1) !== 'mcp') return false;
  return args.length === 1
    ? command === 'gainsay'
    : args.length === 2 && isAbsolute(command) && /cli\.js$/.test(args[0]);
}
