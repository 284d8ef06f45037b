import * as z from 'zod';
import type { Actor, Decision, StepRecord } from '../../core/run.js';
import type { Question } from './question.js';

/*
 * A workflow is a generator that yields steps and receives their results. It does no I/O and reads no clock, so
 * running it again over the recorded results brings it back to where it stopped (see `advance`).
 *
 * A result is filed under its step's name and the count of earlier steps with that name. So when you change a
 * workflow's steps, options or input, raise the `version` in its driver: unfinished runs then start afresh.
 */

export interface TaskMaterial {
  title: string;
  text: string;
  /** Set if the text is that of a file, from the project's root, which a host can read for itself. */
  path?: string | undefined;
  /** What a host that has followed the run needs of it: only its `changes`, or `nothing` because it wrote the text. */
  onRepeat?: 'changes' | 'nothing' | undefined;
}

/** Judgement asked of a model. `Seen` is what the driver observes of files and git when the result arrives. */
export interface Task<Result = unknown, Seen = unknown> {
  name: string;
  /** A few words for progress, such as "Drafting the plan". */
  title: string;
  /** An `independent` task goes to a model other than the author's context if there is one, else to the host. */
  role: 'author' | 'independent';
  access: 'none' | 'read' | 'write';
  /** The git tree that a model is given to read, in place of the work tree. The host always has the work tree. */
  tree?: string;
  /** Our instructions, in Markdown. */
  prompt: string;
  /** Untrusted material, by title. The runner marks it as data. */
  material: TaskMaterial[];
  /** Use strict objects with every field required (nullable where need be), so that backends can enforce it. */
  schema: z.ZodType<Result>;
  /** For a reply that has a format of its own, as a review does: its JSON Schema, and how to read it into a result. */
  reply?: { schema: Record<string, unknown>; read(text: string): Result };
  /** The task comes up again and again, so a host that has followed the run gets its instructions only once. */
  recurs?: boolean;
  /** Every rule that the result breaks. A result that breaks any is refused, and nothing is recorded. */
  check?(result: Result, seen: Seen): string[];
}

export type Step =
  | { kind: 'question'; name: string; question: Question }
  | ({ kind: 'task' } & Task)
  /** Something that Gainsay does itself. It may be repeated after a kill, so doing it twice must be harmless. */
  | { kind: 'action'; name: string; input: unknown; schema: z.ZodType };

/** Words for the person, or a file to bring up to date. It is not recorded, so it may be carried out again. */
export type Output = { kind: 'notice'; text: string } | { kind: 'render'; name: string; input: unknown };

export type Flow<Result> = Generator<Step[] | Output, Result, StepRecord[]>;

export interface Done<Result> {
  result: Result;
  actor: Actor;
}

/** `advance` has checked the result against the step's schema. */
function* runStep<Result>(step: Step): Flow<Done<Result>> {
  const [record] = yield [step];
  return record as Done<Result>;
}

export function* ask(name: string, question: Question): Flow<Decision> {
  return (yield* runStep<Decision>({ kind: 'question', name, question })).result;
}

export function assign<Result, Seen>(task: Task<Result, Seen>): Flow<Done<Result>> {
  return runStep({ kind: 'task', ...task } as Step);
}

/** Independent tasks, which may run at the same time. */
export function* assignAll<Result, Seen>(tasks: Task<Result, Seen>[]): Flow<Done<Result>[]> {
  return (yield tasks.map((task) => ({ kind: 'task', ...task }) as Step)) as Done<Result>[];
}

/** Markdown for the person, such as a diff. */
export function* notice(text: string): Flow<void> {
  yield { kind: 'notice', text };
}

/** A workflow lists the I/O that it needs as an interface of functions from JSON to JSON. */
export type Effects<Listed> = { [Name in keyof Listed]: (input: never) => unknown };

export interface EffectSteps<Listed extends Effects<Listed>> {
  /** Carries an effect out once, and records its result. */
  act<Name extends keyof Listed & string>(
    name: Name,
    input: Parameters<Listed[Name]>[0],
  ): Flow<ReturnType<Listed[Name]>>;
  /** Carries an effect out without a record, to bring a file up to date with the run. */
  render<Name extends keyof Listed & string>(name: Name, input: Parameters<Listed[Name]>[0]): Flow<void>;
}

/** A schema for each effect that has a result. The others are recorded as null. */
type ResultSchemas<Listed extends Effects<Listed>> = {
  [Name in keyof Listed as ReturnType<Listed[Name]> extends void ? never : Name]: z.ZodType<ReturnType<Listed[Name]>>;
};

/** `schemas` check each effect's result when it is read back. */
export function effectSteps<Listed extends Effects<Listed>>(schemas: ResultSchemas<Listed>): EffectSteps<Listed> {
  return {
    *act(name, input) {
      const schema = (schemas as Record<string, z.ZodType>)[name] ?? z.null();
      return (yield* runStep<never>({ kind: 'action', name, input, schema })).result;
    },
    *render(name, input) {
      yield { kind: 'render', name, input };
    },
  };
}
