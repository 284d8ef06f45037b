import { type Spec, userWordsOf } from '../../formats/flywheel/spec.js';
import type { Task } from '../step.js';

export type Material = Task['material'][number];

export function requestMaterial(spec: Spec): Material {
  return userWordsOf(spec) === null
    ? { title: "The spec's summary (the user's own words were not recorded)", text: spec.summary }
    : { title: "The user's request, in their own words", text: userWordsOf(spec) ?? '' };
}

export function jsonMaterial(title: string, value: unknown): Material {
  return { title, text: JSON.stringify(value, null, 1) };
}

/** One entry a line, and nothing at all for an empty list. */
export function listMaterial(title: string, entries: unknown[]): Material[] {
  return entries.length === 0 ? [] : [{ title, text: entries.map((entry) => JSON.stringify(entry)).join('\n') }];
}
