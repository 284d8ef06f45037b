import type { RawFinding } from '../../core/review.js';
import { describeProblem, listProblems } from '../../formats/flywheel/json-file.js';
import { findSpans, locationKey } from '../../formats/flywheel/location.js';
import { specSchema } from '../../formats/flywheel/spec.js';
import type { Grounder } from '../rules/snapshot.js';

/** What `lint` says of a task spec: each way in which it breaks the schema. */
export function lintTaskSpec(path: string, text: string): RawFinding[] {
  return listProblems(specSchema, JSON.parse(text)).map((problem) => ({
    title: describeProblem(problem),
    severity: 'major',
    path,
    line: null,
    quote: null,
    why: 'The spec does not match its schema, so it can be neither consolidated nor worked on.',
    fix: 'Mend the field, and check the file with "gainsay validate".',
    needs_person: false,
    repeats: null,
  }));
}

/**
 * Extends `ground` to locate citations by phase and task. Reviewers give such a location in place of a path, and their
 * quote corrects it.
 */
export function withLocations(ground: Grounder, spec: { path: string; text: string }): Grounder {
  const { text } = spec;
  const spans = findSpans(text);
  const byKey = new Map(spans.map((span) => [locationKey(span.location), span]));
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const lineAt = (offset: number) => lineStarts.findLastIndex((start) => start <= offset) + 1;

  return (cited) => {
    const escaped = JSON.stringify(cited.quote ?? '').slice(1, -1);
    const quote = escaped !== '' && text.includes(escaped) ? escaped : cited.quote;
    const named = byKey.get(locationKey(cited.path ?? ''));
    const within = named ? text.slice(named.start, named.end).indexOf(quote ?? '') : -1;
    if (named && within >= 0) {
      const grounded = ground({ path: spec.path, line: lineAt(named.start + within), quote });
      return { ...grounded, location: named.location };
    }

    const grounded = ground(named ? { path: spec.path, line: lineAt(named.start), quote } : { ...cited, quote });
    const isInSpec = grounded.path === spec.path && grounded.grounding !== 'missing';
    const start = isInSpec ? lineStarts[(grounded.line ?? 0) - 1] : undefined;
    if (start === undefined) return named ? { ...grounded, location: named.location } : grounded;
    // One line may hold several tasks, and in a minified file all of them.
    const line = text.slice(start, lineStarts[grounded.line ?? 0]);
    const offset = start + Math.max(quote ? line.indexOf(quote) : -1, line.search(/\S/));
    const holder = spans.findLast((span) => span.start <= offset && offset < span.end) ?? named;
    return holder ? { ...grounded, location: holder.location } : grounded;
  };
}
