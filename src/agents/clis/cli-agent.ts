import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { GainsayError } from '../../core/errors.js';
import { NO_USAGE } from '../../core/review.js';
import type { Agent, AgentRequest, AgentSettings, Environment, Readiness } from '../agent.js';
import { type Attempt, callWithin, KIB, MIB, REPLY_TOO_LARGE, userMessage } from '../attempts.js';
import { childEnvironment } from '../child-environment.js';
import { diagnose } from '../diagnosis.js';
import { lastWords, secretsIn } from '../error-text.js';
import { findProgram } from '../find-program.js';
import { runInGroup } from '../process-group.js';
import type { Call, Driver } from './driver.js';

/** `maxBytes` is about three bytes for each token of the usual model's context. `test:agents` installs `tested`. */
export const CLIS = {
  claude: {
    npm: '@anthropic-ai/claude-code',
    tested: '2.1.358',
    maxBytes: 600 * KIB,
    load: () => import('./claude.js'),
  },
  codex: { npm: '@openai/codex', tested: '0.177.3', maxBytes: 800 * KIB, load: () => import('./codex.js') },
  gemini: { npm: '@google/gemini-cli', tested: '0.72.0', maxBytes: 3 * MIB, load: () => import('./gemini.js') },
} satisfies Record<string, { npm: string; tested: string; maxBytes: number; load(): Promise<Driver> }>;
export type CliName = keyof typeof CLIS;

type Prepared = Pick<Call, 'prompt' | 'schema' | 'access' | 'input'> & { scratch: string };

/** Far above the limit for a reply, because Codex also prints what each of its commands printed. */
const MAX_OUTPUT_BYTES = 64 * MIB;

/** The user's own agent CLI, with their login and their choice of model, and nothing else of theirs. */
export function cliAgent(name: CliName, model: string | undefined, settings: AgentSettings, env: Environment): Agent {
  const cli = CLIS[name];
  const file = findProgram(name, env) ?? notInstalled(name);
  const passed = settings.passVariables ?? [];

  async function callFor(request: Prepared, secrets: string[], stop: AbortSignal): Promise<Call> {
    const { prompt, schema, access, input } = request;
    const folder = await mkdtemp(join(request.scratch, `${name}-`));
    const [home, empty] = [join(folder, 'home'), join(folder, 'empty')];
    await Promise.all([mkdir(home), mkdir(empty)]);
    const cwd = access.kind === 'none' ? empty : access.folder;
    return {
      ...{ prompt, schema, access, input, model, env, passed, cwd, home },
      run(args, env, input = '') {
        // The driver may have found keys in the CLI's own settings.
        secrets.push(...secretsIn(env));
        return runInGroup({ file, args, cwd, env, input, maxOutputBytes: MAX_OUTPUT_BYTES }, stop);
      },
    };
  }

  async function examine(scratch: string, stop: AbortSignal): Promise<Readiness> {
    const driver: Driver = await cli.load();
    // Codex refuses empty instructions, even where it has no use for them.
    const call = await callFor({ prompt: '-', schema: null, access: { kind: 'none' }, input: '', scratch }, [], stop);
    const exit = await call.run(['--version'], childEnvironment(env, passed));
    if (exit.code !== 0) {
      throw new Error(
        `"${name} --version" ${exit.how}. Install it again: ${installCommand(name)}. ${lastWords(exit.stderr)}`,
      );
    }
    const found = exit.stdout.match(/\d+\.\d+\.\d+(?:-[\w.]+)?/g)?.at(-1) ?? null;
    const version = { found, tested: cli.tested, install: `${installCommand(name)}@${cli.tested}` };
    return { ...(await driver.login(call)), version, signIn: driver.signIn };
  }

  async function attempt(request: AgentRequest, secrets: string[], stop: AbortSignal): Promise<Attempt> {
    const driver: Driver = await cli.load();
    const report = await driver.ask(await callFor({ ...request, input: userMessage(request) }, secrets, stop));
    const { exit, text, cutOff = false, usage = NO_USAGE } = report;
    if (exit.overflowed) return REPLY_TOO_LARGE;
    if (exit.code === 0 && !report.fault && text !== undefined) return { ok: true, text, cutOff, usage };
    const fault = report.fault ?? { message: `${name} ${exit.how} and gave no reply. ${lastWords(exit.stderr)}` };
    const failure = diagnose(fault, driver.signIn, env);
    const update = report.fault ? undefined : `Check that ${name} runs by itself and is up to date`;
    return { ...failure, cure: failure.cure ?? update, usage, output: exit.stdout + exit.stderr };
  }

  return {
    backend: model ? `${name}:${model}` : name,
    usesFiles: true,
    maxBytes: settings.maxBytes ?? cli.maxBytes,
    examine,
    call(request) {
      const secrets = secretsIn(env, passed);
      return callWithin(request, secrets, (stop) => attempt(request, secrets, stop));
    },
  };
}

function installCommand(name: CliName): string {
  return `npm install -g ${CLIS[name].npm}`;
}

function notInstalled(name: CliName): never {
  throw new GainsayError(
    'reviewer-not-installed',
    `${name} is not on the PATH. Install it (${installCommand(name)}) and sign in, or name another reviewer.`,
  );
}
