import { classifyLines } from '../../core/fences.js';
import type { RawFinding } from '../../core/review.js';
import { lintFindingAt } from './finding.js';
import type { Line } from './outline.js';

/** One finding per conflict. `=======` proves nothing by itself: it also underlines headings. */
export function conflictMarkers(path: string, lines: Line[]): RawFinding[] {
  const markers: Line[] = [];
  let inside = false;
  for (const line of lines) {
    if (/^<{7}(?:\s|$)/.test(line.text)) {
      markers.push(line);
      inside = true;
    } else if (/^>{7} [^\s>]/.test(line.text)) {
      if (!inside) markers.push(line);
      inside = false;
    }
  }
  return markers.map((marker) =>
    lintFindingAt(path, marker, {
      title: `Unresolved merge conflict in ${path}`,
      severity: 'blocker',
      why: 'A conflict marker is still in the file, so a merge was left unfinished.',
      fix: 'Keep the right version of the text and remove the markers.',
    }),
  );
}

/** The lines outside fenced examples. A fence that is never closed hides nothing, since a change shows part of a file. */
export function outsideFences(lines: Line[]): Line[] {
  const { kinds, unclosed } = classifyLines(lines.map(({ text }) => text));
  return lines.filter((_, at) => kinds[at] !== 'fence' || at > (unclosed ?? Infinity));
}
