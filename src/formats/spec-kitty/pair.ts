import { addToList } from '../../core/lists.js';
import type { ImportedVerdict, RecordedVerdict } from './verdict.js';

/** For each logged verdict that a file also records, that record's index in `filed`. */
export function pairWithFiles(filed: RecordedVerdict[], logged: RecordedVerdict[]): Map<RecordedVerdict, number> {
  const places = new Map<RecordedVerdict, number>();
  const taken = new Set<number>();
  for (const listKeys of [byName, bySecond, byNote]) {
    const waiting = new Map<string, number[]>();
    for (const [place, { verdict, names }] of [...filed.entries()].reverse()) {
      for (const key of taken.has(place) ? [] : listKeys(verdict, names)) addToList(waiting, key, place);
    }
    for (const entry of logged.filter((entry) => !places.has(entry))) {
      const key = listKeys(entry.verdict, entry.names).find((key) => waiting.get(key)?.length);
      const place = waiting.get(key ?? '')?.pop();
      if (place === undefined || taken.has(place)) continue;
      places.set(entry, place);
      taken.add(place);
    }
  }
  // Nothing links a file that was written by hand to its event, so the event takes the next free file with its verdict.
  let from = 0;
  for (const entry of logged) {
    for (let place = from; !places.has(entry) && place < filed.length && !taken.has(place); place++) {
      const { verdict, override } = filed[place]?.verdict ?? {};
      if (verdict === entry.verdict.verdict && !override && !entry.verdict.override) places.set(entry, place);
    }
    from = Math.max(from, (places.get(entry) ?? -1) + 1);
  }
  return places;
}

/** An approval may point at the rejection that it answers, so only a rejection can claim a file of either verdict. */
function byName({ foreignId, verdict, file }: ImportedVerdict, names: string[]): string[] {
  const kinds = file !== null && verdict === 'approved' ? ['approved', 'rejected'] : [verdict];
  return [foreignId, ...names.flatMap((name) => kinds.map((kind) => `${kind} ${name}`))];
}

function bySecond({ verdict, override, at }: ImportedVerdict): string[] {
  return at && !override ? [`${verdict} ${at.slice(0, 19)}`] : [];
}

/** Spec Kitty writes an approval's reference into the file, after the approver's name. */
function byNote({ verdict, override, message }: ImportedVerdict): string[] {
  return override ? [] : [`${verdict} ${message.replace(/^Approved by \S+: /, '').trim()}`];
}
