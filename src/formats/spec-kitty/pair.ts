import type { LoggedVerdict } from './event-log.js';
import type { FiledVerdict } from './filed-verdicts.js';
import type { ImportedVerdict } from './verdict.js';

type Places = Map<LoggedVerdict, number>;

/** For each logged verdict that a file also records, that record's index in `filed`. */
export function pair(filed: FiledVerdict[], logged: LoggedVerdict[]): Places {
  const places: Places = new Map();
  const taken = new Set<number>();
  for (const listKeys of [byName, bySecond, byNote]) {
    const waiting = new Map<string, number[]>();
    for (const [place, { verdict, names }] of [...filed.entries()].reverse()) {
      for (const key of taken.has(place) ? [] : listKeys(verdict, names)) {
        if (!waiting.has(key)) waiting.set(key, []);
        waiting.get(key)?.push(place);
      }
    }
    for (const entry of logged.filter((entry) => !places.has(entry))) {
      const key = listKeys(entry.verdict, entry.pointsAt).find((key) => waiting.get(key)?.length);
      const place = waiting.get(key ?? '')?.pop();
      if (place === undefined || taken.has(place)) continue;
      places.set(entry, place);
      taken.add(place);
    }
  }
  return pairInOrder(filed, logged, places);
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

/** A file written by hand has no tie to its event, which takes the next free file with the same verdict. */
function pairInOrder(filed: FiledVerdict[], logged: LoggedVerdict[], tied: Places): Places {
  const places = new Map(tied);
  const taken = new Set(tied.values());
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
