import { errorMessage, hasCode, withAdvice } from '../../core/errors.js';
import { inParallel } from '../../core/in-parallel.js';
import type { Ending, WorkflowName } from '../../core/run.js';
import { shellWord } from '../../core/text.js';
import type { PendingStep } from '../steps/advance.js';
import { keptAnswer, withKeptDecisions } from '../steps/kept-decisions.js';
import { decide, renderQuestion } from '../steps/question.js';
import type { AddEvents } from './driver.js';
import { showTask } from './host-view.js';
import { snapshotFiles } from './host-writes.js';
import type { RunPlace, Session } from './session.js';
import { dispatch, resultSchema } from './task.js';

export interface StepView {
  id: string;
  kind: 'question' | 'task' | 'done';
  /** Markdown. */
  text: string;
  /** For a task, the JSON Schema of its result. */
  schema: Record<string, unknown> | null;
  /** An earlier step with the same instructions and schema. `text` then leaves them out, and `next` shows them again. */
  same_as?: string;
}

/** Where a run has stopped. A finished one also has whatever its workflow reports. */
export interface StepResult {
  case: string;
  workflow: WorkflowName;
  step: StepView;
  /** Whether it ended well. Null until it ends. */
  ok: boolean | null;
  /** Markdown for the person, such as a diff, to be shown before the step. */
  notices: string[];
  warnings: string[];
}

type Pending<Kind> = Extract<PendingStep, { kind: Kind }>;

const TASKS_AT_ONCE = 4;

/** What a run that has ended reports. */
export function endedResult(place: RunPlace, workflow: WorkflowName, { data, text, ok }: Ending): StepResult {
  const step = { id: 'done', kind: 'done', text, schema: null } as const;
  return { ...data, case: place.label, workflow, step, ok, notices: [], warnings: place.workspace.warnings };
}

/** Carries a run on until it ends, or needs the host, or needs a person who is not there. */
export async function proceed(session: Session): Promise<StepResult> {
  const { label } = session;
  const { run, workspace } = session.context;
  const notices: string[] = [];
  const stop = (step: StepView): StepResult => {
    return { case: label, workflow: run.workflow, step, ok: null, notices, warnings: workspace.warnings };
  };

  for (;;) {
    workspace.signal?.throwIfAborted();
    const { outputs, pending, ending } = session.position();
    for (const output of outputs) {
      if (output.kind === 'render') await perform(session, output);
      else if (session.context.person?.tell) session.context.person.tell(output.text);
      else notices.push(output.text);
    }
    if (ending) {
      await session.end(ending);
      return { ...endedResult({ label, workspace }, run.workflow, ending), notices };
    }

    const step = pending[0] as PendingStep;
    if (step.kind === 'action') await perform(session, step);
    else if (step.kind === 'question') {
      const text = renderQuestion(step.question);
      const kept = keptAnswer(session.context.run, step.name, step.question);
      if (kept) await session.complete(step, kept, { kind: 'person' });
      else if (!(await askPerson(session, step, text)))
        return stop({ id: step.id, kind: 'question', text, schema: null });
    } else {
      session.driver.beforeTask?.(session.context);
      const tasks = (pending as Pending<'task'>[]).map((one) => withKeptDecisions(one, run.kept));
      const task = await dispatchAll(session, tasks);
      if (task) return stop(handToHost(session, task));
    }
  }
}

/** Runs an effect. Its result is recorded if it is a step, which has an id, and not if it only renders a file. */
async function perform(session: Session, step: { id?: string; name: string; input: unknown }): Promise<void> {
  const effect = session.driver.effects[step.name];
  if (!effect) throw new Error(`The driver has no effect "${step.name}".`);
  const more: AddEvents[] = [];
  const result = await effect(step.input as never, { ...session.context, alongside: (add) => more.push(add) });
  if (step.id) await session.complete({ id: step.id }, result, { kind: 'gainsay' }, more);
}

async function askPerson(session: Session, step: Pending<'question'>, text: string): Promise<boolean> {
  const { person } = session.context;
  for (let problem: string | null = null; person; ) {
    const words = await person.ask(text, problem);
    if (words === null) break;
    try {
      await session.complete(step, decide(step.question, words, person.via), { kind: 'person' });
      return true;
    } catch (error) {
      if (!hasCode(error, 'bad-answer')) throw error;
      problem = errorMessage(error);
    }
  }
  return false;
}

/** Has models do every task that they can, and returns the first that is left for the host. */
async function dispatchAll(session: Session, tasks: Pending<'task'>[]): Promise<Pending<'task'> | undefined> {
  const { driver, label } = session;
  const { workspace, settings, roles } = session.context;
  const left = new Set(tasks);
  await inParallel(tasks, tasks.some(({ access }) => access === 'write') ? 1 : TASKS_AT_ONCE, async (task) => {
    const model = roles[task.role];
    if (!model || (!roles.author && settings.leftToHost?.includes(task.id))) return;
    try {
      const { result, actor } = await dispatch(task, model, { driver, context: session.context });
      await session.complete(task, result, actor);
      left.delete(task);
    } catch (error) {
      if (!hasCode(error, 'author-failed')) throw error;
      if (roles.author) throw withAdvice(error, `Nothing is lost. Go on with: gainsay next ${shellWord(label)}`);
      workspace.warn(
        `A task falls to the host, and is recorded as not independent, unless you try a model again with ` +
          `"gainsay next ${shellWord(label)} --reviewer SPEC". ${errorMessage(error)}`,
      );
      session.change({ leftToHost: [...(session.context.settings.leftToHost ?? []), task.id] });
    }
  });
  return [...left][0];
}

function handToHost(session: Session, task: Pending<'task'>): StepView {
  const { settings } = session.context;
  if (settings.hostTask?.step !== task.id) {
    const files = task.access === 'write' ? {} : snapshotFiles(session.context);
    session.change({ hostTask: { step: task.id, files } });
  }
  const { text, sameAs, shown } = showTask(task, settings.shownToHost);
  session.change({ shownToHost: shown });
  return { id: task.id, kind: 'task', text, schema: resultSchema(task), ...(sameAs && { same_as: sameAs }) };
}
