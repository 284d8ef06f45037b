import { GainsayError } from '../../../../core/errors.js';
import { oneLine } from '../../../../core/text.js';
import { formatLocation, placeFinder } from '../../../../formats/flywheel/location.js';
import { rewriteJson } from '../../../../formats/flywheel/rewrite-json.js';
import { readConstraints, readSpec, readUserWords, type Spec, specIn } from '../../../../formats/flywheel/spec.js';
import type { TaskMaterial } from '../../../steps/step.js';
import editPrompt from '../../prompts/task-spec-edits.md?raw';
import type { SavedFile } from '../contract.js';
import type { Plan, PlanFormat } from '../plan.js';
import { applyEdits, editSchema, type SpecEdit } from './apply-edits.js';
import { findDamage, recordInSpec } from './refined-spec.js';
import { specDiff } from './spec-diff.js';

/** Flywheel's `spec.json`, which is always one file. */
export const taskSpecFormat: PlanFormat = {
  open: (files) => openSpec(files[0] as SavedFile),
  listLines(files) {
    const spec = specIn(files[0]?.text ?? '');
    return spec ? readConstraints(spec) : [];
  },
};

function openSpec({ path, text }: SavedFile): Plan<SpecEdit> {
  const spec = readSpec(text, path);
  const findPlace = placeFinder(spec);
  const userWords = requestMaterial(spec);
  return {
    editSchema,
    editPrompt,
    material: [userWords, specMaterial(spec)],
    userWords,
    quotable(whose, { severity }) {
      if (whose === 'user') return { name: "the user's request", texts: [readUserWords(spec) ?? ''] };
      const texts = [spec.summary, ...spec.success_criteria];
      return severity === 'P3'
        ? { name: 'the summary, a success criterion or a constraint', texts: [...texts, ...readConstraints(spec)] }
        : { name: 'the summary or a success criterion', texts };
    },
    hasLocation: ({ location }) => findPlace(location) !== null,
    checkReplacement({ location }, results) {
      const place = findPlace(location);
      const atFault = spec.phases
        .flatMap(({ id: phase, tasks }) => tasks.map(({ id: task }) => ({ phase, task })))
        .filter(({ phase, task }) => !place || (phase === place.phase && task === (place.task ?? task)))
        .map(formatLocation);
      const replaced = new Set(results.flatMap((result) => result.replaced));
      if (atFault.length === 0 || atFault.some((task) => replaced.has(task))) return null;
      const target = place ? `${place.task ? '' : 'a task of '}${formatLocation(place)}` : 'the task at fault';
      return `Replace ${target} with replace-task or replace-phase, and write the new description afresh: it may not contain the old one.`;
    },
    listAmendments: () => [],
    refine({ edits, lines, answered }) {
      const { spec: refined, results, violations } = applyEdits(spec, edits);
      recordInSpec(refined, lines, answered);
      const files = [{ path, text: rewriteJson(text, refined) }];
      return { files, results, violations: [...violations, ...findDamage(spec, refined)] };
    },
    diff([file]) {
      const after = readSpec(file?.text ?? '', `The refinement of ${path}`);
      const damage = findDamage(spec, after);
      if (damage.length > 0) throw new GainsayError('invalid-file', `${path} was not changed: ${damage.join(' ')}`);
      return specDiff(spec, after);
    },
  };
}

function requestMaterial(spec: Spec): TaskMaterial {
  return readUserWords(spec) === null
    ? { title: "The spec's summary (the user's own words were not recorded)", text: spec.summary }
    : { title: "The user's request, in their own words", text: readUserWords(spec) ?? '' };
}

/** One line for each phase and task, under the location that findings give it. */
function specMaterial({ schema_version: _, phases, ...rest }: Spec): TaskMaterial {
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
