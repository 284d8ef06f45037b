import { oneLine } from '../../../core/text.js';
import { formatLocation } from '../../../formats/flywheel/location.js';
import { readUserWords, type Spec } from '../../../formats/flywheel/spec.js';
import type { TaskMaterial } from '../../steps/step.js';

export function requestMaterial(spec: Spec): TaskMaterial {
  return readUserWords(spec) === null
    ? { title: "The spec's summary (the user's own words were not recorded)", text: spec.summary }
    : { title: "The user's request, in their own words", text: readUserWords(spec) ?? '' };
}

/** One line for each phase and task, under the location that findings give it. */
export function specMaterial({ schema_version: _, phases, ...rest }: Spec): TaskMaterial {
  const line = (label: string, value: unknown) => `${oneLine(label)}: ${JSON.stringify(value)}`;
  const lines = phases.flatMap(({ tasks, ...phase }) => [
    '',
    line(phase.id, phase),
    ...tasks.map((task) => `  ${line(formatLocation({ phase: phase.id, task: task.id }), task)}`),
  ]);
  return {
    title: 'The spec',
    text: [...Object.entries(rest).map(([key, value]) => line(key, value)), ...lines].join('\n'),
  };
}

/** One entry a line, and nothing at all for an empty list. */
export function listMaterial(title: string, entries: unknown[]): TaskMaterial[] {
  return entries.length === 0 ? [] : [{ title, text: entries.map((entry) => JSON.stringify(entry)).join('\n') }];
}
