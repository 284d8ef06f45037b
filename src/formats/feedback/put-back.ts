import { diffArrays } from 'diff';
import { type Marked, withoutSections } from './markers.js';

/** `edited` is a later version of `saved` without its `sections`. Puts each back after the line that it followed. */
export function putSectionsBack(edited: string, saved: string, sections: Marked[]): string {
  if (sections.length === 0) return edited;
  const split = (text: string): string[] => text.split(/(?<!\r)(?=\r?\n)/);
  const [before, after] = [split(withoutSections(saved, sections)), split(edited)];
  // For each count of old lines, the count of new lines that stand for them, with those added directly below.
  const counts = [0];
  let count = 0;
  for (const { added, removed, value } of diffArrays(before, after)) {
    for (const _ of value) {
      if (!removed) count++;
      if (added) counts[counts.length - 1] = count;
      else counts.push(count);
    }
  }
  for (const [index, section] of [...sections.entries()].reverse()) {
    const above = withoutSections(saved.slice(0, section.end), sections.slice(0, index + 1));
    const lead = /(?:\r?\n){0,2}$/.exec(saved.slice(Math.max(section.start - 4, 0), section.start))?.[0] ?? '';
    const at = lead === '' ? 0 : (counts[split(above).length] ?? after.length);
    after.splice(at, 0, lead + saved.slice(section.start, section.end));
  }
  return after.join('');
}
