import * as z from 'zod';
import { formatLocation, type Place } from '../../../../formats/flywheel/location.js';
import type { Phase, Spec, SpecTask } from '../../../../formats/flywheel/spec.js';
import { defineEdit, type EditResult, normalize, toPlainUnion, words } from '../plan.js';

const files = z.array(words).describe('Paths from the root of the repository');
const scenarios = z.array(words);
const phase = words;
const inTask = { phase, task: words };
const newTask = { description: words, files, test_scenarios: scenarios };

const newTasks = z.array(z.strictObject({ id: words, ...newTask })).min(1);

/** All that the author can do to a spec. None can reach the user's words, the summary or the success criteria. */
const anyEdit = z.discriminatedUnion('edit', [
  defineEdit('rewrite-task', { ...inTask, description: words, add_files: files, add_test_scenarios: scenarios }),
  defineEdit('add-task', { ...inTask, ...newTask }),
  defineEdit('replace-task', { ...inTask, ...newTask }),
  defineEdit('replace-phase', { phase, goal: words, tasks: newTasks, verification: words }),
  defineEdit('add-test-scenarios', { ...inTask, test_scenarios: scenarios }),
  defineEdit('set-verification', { phase, verification: words }),
  defineEdit('set-manual-verification', { phase, manual_verification: words.nullable() }),
  defineEdit('replace-pattern', { old: z.string(), new: words }),
]);

export const editSchema = toPlainUnion(anyEdit);
export type SpecEdit = z.infer<typeof editSchema>;

interface Applied {
  spec: Spec;
  results: EditResult[];
  /** Why edits could not be applied. Those edits are left out. */
  violations: string[];
}

type PhaseEdit = Exclude<SpecEdit, { edit: 'replace-pattern' }>;

export function applyEdits(original: Spec, edits: SpecEdit[]): Applied {
  const applied: Applied = { spec: structuredClone(original), results: [], violations: [] };
  const phases = new Map(applied.spec.phases.map((phase) => [phase.id, phase]));
  const written = new Map<Phase | undefined, Set<string>>();

  // Scenarios are added last, so that no replacement can wipe them out.
  const isAddition = ([, { edit }]: [number, SpecEdit]) => Number(edit === 'add-test-scenarios');
  for (const [index, edit] of [...edits.entries()].sort((a, b) => isAddition(a) - isAddition(b))) {
    let result: EditResult | string;
    if (edit.edit === 'replace-pattern') result = replacePattern(applied.spec, edit);
    else {
      const phase = phases.get(edit.phase);
      const parts = written.get(phase) ?? new Set();
      written.set(phase, parts);
      result = phase
        ? (findConflict(phase, edit, parts) ?? editPhase(phase, edit))
        : `there is no phase "${edit.phase}". The phases are ${[...phases.keys()].join(', ')}.`;
    }
    if (typeof result === 'string') applied.violations.push(`edits[${index}] (${edit.edit}): ${result}`);
    else applied.results.push(result);
  }
  return applied;
}

const NO_CHANGE = { changedTask: false, changedVerification: false, addedScenario: false, replaced: [] };

function replacePattern({ context }: Spec, edit: Extract<SpecEdit, { edit: 'replace-pattern' }>): EditResult | string {
  const index = context.patterns.indexOf(edit.old);
  if (index < 0) return '"old" must be an entry of context.patterns, exactly as it stands.';
  context.patterns[index] = edit.new;
  return { ...NO_CHANGE, for: edit.for };
}

/** Why the edit cannot be made. `written` lists the parts of the phase that earlier edits wrote, and gains this one. */
function findConflict(phase: Phase, edit: PhaseEdit, written: Set<string>): string | null {
  if ('task' in edit) {
    const exists = phase.tasks.some(({ id }) => id === edit.task);
    if (edit.edit === 'add-task' && exists) return `${phase.id} already has a task "${edit.task}". Choose a new id.`;
    if (edit.edit !== 'add-task' && !exists) {
      return `${phase.id} has no task "${edit.task}". Its tasks are ${phase.tasks.map(({ id }) => id).join(', ')}.`;
    }
  }
  if (edit.edit === 'add-test-scenarios') return null;
  if (edit.edit === 'set-manual-verification') {
    return 'manual_verification' in phase ? null : `${phase.id} has no manual_verification to change.`;
  }
  if (edit.edit === 'replace-phase' && new Set(edit.tasks.map(({ id }) => id)).size < edit.tasks.length) {
    return 'two of its tasks have the same id.';
  }
  const part = 'task' in edit ? `task ${edit.task}` : edit.edit === 'replace-phase' ? 'whole' : 'verification';
  if (written.has(part) || written.has('whole') || (part === 'whole' && written.size > 0)) {
    return `it would overwrite another edit of ${formatLocation(locateEdit(edit))}. Merge them into one edit, and list every id in "for".`;
  }
  written.add(part);
  return null;
}

function locateEdit(edit: PhaseEdit): Place {
  return { phase: edit.phase, task: 'task' in edit ? edit.task : null };
}

function editPhase(phase: Phase, edit: PhaseEdit): EditResult {
  const before = { ...phase };
  phase.tasks = editedTasks(phase.tasks, edit);
  phase.files = updatePhaseFiles(phase.files, before.tasks, phase.tasks);
  if ('verification' in edit) phase.verification = edit.verification;
  if ('manual_verification' in edit) phase.manual_verification = edit.manual_verification;
  if ('goal' in edit) phase.goal = edit.goal;

  const untouched = new Set(before.tasks);
  const fresh = phase.tasks.filter((task) => !untouched.has(task));
  const old = before.tasks.filter(({ id }) => !('task' in edit) || id === edit.task);
  const oldScenarios = new Set(old.flatMap((task) => task.test_scenarios).map(normalize));
  const descriptions = fresh.map(({ description }) => normalize(description));
  const survives = (task: SpecTask) => descriptions.some((text) => text.includes(normalize(task.description)));
  const isReplacement = edit.edit === 'replace-task' || edit.edit === 'replace-phase';
  return {
    for: edit.for,
    changedTask: fresh.length > 0 && taskText(old) !== taskText(fresh),
    changedVerification: verificationText(before) !== verificationText(phase),
    addedScenario: fresh.some((task) => task.test_scenarios.some((scenario) => !oldScenarios.has(normalize(scenario)))),
    replaced: isReplacement
      ? old.filter((task) => !survives(task)).map(({ id }) => formatLocation({ phase: phase.id, task: id }))
      : [],
  };
}

function editedTasks(tasks: SpecTask[], edit: PhaseEdit): SpecTask[] {
  // Spreading a neighbour first gives a new task the file's order of keys.
  const created = (id: string, { description, files, test_scenarios }: Omit<SpecTask, 'id'>): SpecTask => ({
    ...tasks[0],
    id,
    description,
    files,
    test_scenarios,
  });
  const changing = (id: string, change: (task: SpecTask) => Partial<SpecTask>) =>
    tasks.map((task) => (task.id === id ? { ...task, ...change(task) } : task));

  switch (edit.edit) {
    case 'rewrite-task':
      return changing(edit.task, (task) => ({
        description: edit.description,
        files: addMissing(task.files, edit.add_files),
        test_scenarios: addMissing(task.test_scenarios, edit.add_test_scenarios),
      }));
    case 'add-test-scenarios':
      return changing(edit.task, (task) => ({ test_scenarios: addMissing(task.test_scenarios, edit.test_scenarios) }));
    case 'replace-task':
      return changing(edit.task, () => created(edit.task, edit));
    case 'add-task':
      return [...tasks, created(edit.task, edit)];
    case 'replace-phase':
      return edit.tasks.map((task) => created(task.id, task));
    case 'set-verification':
    case 'set-manual-verification':
      return tasks;
  }
}

/** A phase's files gain what its tasks now name, and lose what only its deleted tasks named. */
function updatePhaseFiles(files: string[], before: SpecTask[], after: SpecTask[]): string[] {
  const was = new Set(before.flatMap((task) => task.files));
  const is = new Set(after.flatMap((task) => task.files));
  return addMissing(
    files.filter((file) => is.has(file) || !was.has(file)),
    [...is].filter((file) => !was.has(file)),
  );
}

function addMissing(list: string[], additions: string[]): string[] {
  const present = new Set(list);
  return [...list, ...new Set(additions.filter((addition) => !present.has(addition)))];
}

function verificationText({ verification, manual_verification }: Phase): string {
  return `${verification.trim()}\n${normalize(manual_verification ?? '')}`;
}

function taskText(tasks: SpecTask[]): string {
  return JSON.stringify(
    tasks.map((task) => [normalize(task.description), task.files, task.test_scenarios.map(normalize)]),
  );
}
