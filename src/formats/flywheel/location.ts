import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { Spec } from './spec.js';

/** A phase, or a task in it. Task ids repeat from phase to phase. */
export interface Place {
  phase: string;
  task: string | null;
}

export function formatLocation({ phase, task }: Place): string {
  return task === null ? phase : `${phase}/${task}`;
}

/** A location without its letter case, or spaces around its parts. */
export function locationKey(location: string): string {
  return location
    .split('/')
    .map((part) => part.trim().toLowerCase())
    .join('/');
}

/** Resolves locations against the spec's real ids: `a/b` could as well be a path, which gives null. */
export function placeFinder(spec: Spec): (location: string) => Place | null {
  const places = spec.phases.flatMap(({ id: phase, tasks }): Place[] => [
    { phase, task: null },
    ...tasks.map(({ id: task }) => ({ phase, task })),
  ]);
  const exact = new Map(places.map((place) => [formatLocation(place), place]));
  const loose = new Map(places.map((place) => [locationKey(formatLocation(place)), place]));
  return (location) => exact.get(location) ?? loose.get(locationKey(location)) ?? null;
}

/** Where a phase or task lies in a spec's text. */
export interface Span {
  location: string;
  start: number;
  end: number;
}

/** Each phase, followed by its tasks. */
export function findSpans(text: string): Span[] {
  const listed = (node: Node | undefined, list: string) =>
    ((node && findNodeAtLocation(node, [list]))?.children ?? []).flatMap((child) => {
      const id: unknown = findNodeAtLocation(child, ['id'])?.value;
      return typeof id === 'string' ? [{ id, node: child }] : [];
    });
  const span = (place: Place, { offset, length }: Node) => ({
    location: formatLocation(place),
    start: offset,
    end: offset + length,
  });
  return listed(parseTree(text), 'phases').flatMap(({ id: phase, node }) => [
    span({ phase, task: null }, node),
    ...listed(node, 'tasks').map((task) => span({ phase, task: task.id }, task.node)),
  ]);
}
