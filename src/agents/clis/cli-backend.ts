import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { GainsayError } from '../../core/errors.js';
import { NO_USAGE } from '../../core/review.js';
import type { AgentRequest, AgentSettings, Environment, Readiness } from '../agent.js';
import {
  type Backend,
  type BackendResult,
  type Deadline,
  LONGEST_TIMER_MS,
  MIB,
  REPLY_TOO_LARGE,
  userMessage,
} from '../backend.js';
import { childEnvironment } from '../child-environment.js';
import { diagnose } from '../diagnosis.js';
import { lastLines, secretsIn } from '../error-text.js';
import { findProgram } from '../find-program.js';
import { runInGroup } from '../process-group.js';
import { withRetries } from '../retry.js';
import type { Cli } from './cli.js';
import type { CliCall, CliReply } from './driver.js';
import { findSettingsFolder } from './registry.js';

/** Far above the limit for a reply, because a CLI may also print what each of its commands printed. */
export const MAX_OUTPUT_BYTES = 64 * MIB;

/** The user's own agent CLI, with their login and their choice of model, and nothing else of theirs. */
export function cliBackend(cli: Cli, model: string | undefined, settings: AgentSettings, env: Environment): Backend {
  const { name, signIn, tested, maxBytes } = cli;
  const { passVariables = [], effort } = settings;
  const install = `npm install -g ${cli.npm}`;
  const file = findProgram(name, env) ?? '';
  if (!file) {
    const message = `${name} is not on the PATH. Install it (${install}) and sign in, or name another reviewer.`;
    throw new GainsayError('reviewer-not-installed', message);
  }
  const secrets = secretsIn(env, passVariables);

  async function prepareCall(request: AgentRequest, stop: AbortSignal): Promise<CliCall> {
    const { prompt, schema, access } = request;
    const folder = await mkdtemp(join(request.scratch, `${name}-`));
    const [home, empty] = [join(folder, 'home'), join(folder, 'empty')];
    await Promise.all([mkdir(home), mkdir(empty)]);
    const cwd = access.kind === 'none' ? empty : access.folder;
    return {
      ...{ prompt, schema, access, input: userMessage(request), model, effort, cwd, empty, home },
      timeoutMs: Math.min(Math.ceil(request.timeoutSeconds) * 1000, LONGEST_TIMER_MS),
      ...{ env, passVariables, program: file, settingsFolder: findSettingsFolder(cli, env) },
      run(args, env, more) {
        // The driver may have found keys in the CLI's own settings.
        secrets.push(...secretsIn(env));
        return runInGroup({ file, args, cwd, env, input: '', maxOutputBytes: MAX_OUTPUT_BYTES, ...more }, stop);
      },
    };
  }

  async function examine(scratch: string, stop: AbortSignal): Promise<Readiness> {
    // A CLI may refuse empty instructions, even where it has no use for them.
    const empty = { prompt: '-', packet: '', schema: null, access: { kind: 'none' }, timeoutSeconds: 60 } as const;
    const call = await prepareCall({ ...empty, scratch }, stop);
    const { code, how, stdout, stderr } = await call.run(['--version'], childEnvironment(env, passVariables));
    if (code !== 0) throw new Error(`"${name} --version" ${how}. Install it again: ${install}. ${lastLines(stderr)}`);
    const found = stdout.match(/\d+\.\d+\.\d+(?:-[\w.]+)?/g)?.at(-1) ?? null;
    const login = await (await cli.loadDriver()).checkLogin(call);
    return { ...login, version: { found, tested, install: `${install}@${tested}` }, signIn };
  }

  async function ask(request: AgentRequest, deadline: Deadline): Promise<BackendResult> {
    const driver = await cli.loadDriver();
    const run = async (): Promise<BackendResult> =>
      readCliReply(await driver.ask(await prepareCall(request, deadline.stop)), cli, env);
    // After a partial run with write access, a second would start from files that the first has changed.
    return request.access.kind === 'write' ? run() : withRetries(deadline, run);
  }

  const backend = model ? `${name}:${model}` : name;
  return { backend, confined: true, maxBytes, secrets, examine, ask };
}

export function readCliReply(
  { exit, text, fault, cutOff = false, usage = NO_USAGE, warning }: CliReply,
  { name, signIn }: Pick<Cli, 'name' | 'signIn'>,
  env: Environment,
): BackendResult {
  if (exit.overflowed) return REPLY_TOO_LARGE;
  if (exit.code === 0 && !fault && text !== undefined) return { ok: true, text, cutOff, usage, warning };
  const crash = { message: `${name} ${exit.how} and gave no reply. ${lastLines(exit.stderr)}` };
  const failure = diagnose(fault ?? crash, signIn, env);
  const update = fault ? undefined : `Check that ${name} runs by itself and is up to date`;
  return { ...failure, cure: failure.cure ?? update, usage, output: exit.stdout + exit.stderr };
}
