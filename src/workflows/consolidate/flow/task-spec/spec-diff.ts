import { diffArrays } from 'diff';
import { oneLine } from '../../../../core/text.js';
import { formatLocation } from '../../../../formats/flywheel/location.js';
import { readConstraints, type Spec } from '../../../../formats/flywheel/spec.js';

/** What changed, under the name of each phase, task or list, in the manner of a unified diff. Empty if nothing did. */
export function specDiff(before: Spec, after: Spec): string {
  const [old, current] = [splitIntoSections(before), splitIntoSections(after)];
  const sections = [...new Set([...current.keys(), ...old.keys()])].flatMap((name) => {
    const lines = diffArrays(old.get(name) ?? [], current.get(name) ?? []).flatMap(({ added, removed, value }) =>
      added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
    );
    const fate = current.has(name) ? (old.has(name) ? '' : ' (new)') : ' (deleted)';
    return lines.length === 0 ? [] : [[`@@ ${oneLine(name)}${fate} @@`, ...lines].join('\n')];
  });
  return sections.join('\n\n');
}

function splitIntoSections(spec: Spec): Map<string, string[]> {
  const labelled = (label: string, texts: string[]) => texts.map((text) => `${label}: ${oneLine(text)}`);
  const sections = new Map<string, string[]>();
  for (const { id: phase, goal, files, verification, manual_verification: manual, tasks } of spec.phases) {
    sections.set(phase, [
      ...labelled('goal', [goal]),
      ...labelled('file', files),
      ...labelled('verification', [verification]),
      ...labelled('manual verification', manual ? [manual] : []),
    ]);
    for (const task of tasks) {
      sections.set(formatLocation({ phase, task: task.id }), [
        ...labelled('description', [task.description]),
        ...labelled('file', task.files),
        ...labelled('test', task.test_scenarios),
      ]);
    }
  }
  sections.set('context.patterns', spec.context.patterns.map(oneLine));
  sections.set(spec.context.gotchas ? 'context.gotchas' : 'context.constraints', readConstraints(spec).map(oneLine));
  return sections.set('open_questions', (spec.open_questions ?? []).map(oneLine));
}
