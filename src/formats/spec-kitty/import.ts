import { workPackageId } from './cycle-file.js';
import { readEventLog } from './event-log.js';
import { readFiledVerdicts } from './filed-verdicts.js';
import { pairWithFiles } from './pair.js';
import type { ImportedVerdict, RecordedVerdict } from './verdict.js';

export interface CycleFolder {
  /** The name of the work package's folder, such as `WP01-safe-export`. */
  folder: string;
  files: { name: string; text: string }[];
  /** The mission's `status.events.jsonl`. */
  events: string | null;
}

export interface ImportedCycles {
  /** Oldest first. The last one stands, unless a problem says that none does. */
  verdicts: ImportedVerdict[];
  problems: string[];
}

/** A work package's verdicts. Where the event log has any it is the authority, and the files supply the words. */
export function readCycles({ folder, files, events }: CycleFolder): ImportedCycles {
  const { filed, problems } = readFiledVerdicts(folder, files);
  const log = readEventLog(events ?? '', folder, workPackageId(folder) ?? folder);
  const { history, unlogged } = merge(filed, log.logged);
  const last = history.findLast(({ verdict, withdrawn }) => !(verdict.override && withdrawn));
  // An approval that was taken back must not end the list, where it would seem to stand.
  const end = history.findLastIndex(({ verdict, withdrawn }) => !withdrawn || verdict.verdict === 'rejected');
  const byId = new Map(history.slice(0, end + 1).map(({ verdict }) => [verdict.foreignId, verdict]));
  return {
    verdicts: [...byId.values()],
    problems: [
      ...problems,
      ...log.problems,
      ...unlogged.map(
        ({ override, file }) =>
          `The ${override ? 'override' : 'verdict'} in ${file} was left out: status.events.jsonl decides, and does not have it.`,
      ),
      ...(last?.withdrawn ? [`No verdict stands in status.events.jsonl: ${folder} last left review without one.`] : []),
    ],
  };
}

/** One history from both records. What only the files hold is kept if it comes before the log's last verdict. */
function merge(
  filed: RecordedVerdict[],
  logged: RecordedVerdict[],
): { history: RecordedVerdict[]; unlogged: ImportedVerdict[] } {
  const places = pairWithFiles(filed, logged);
  const paired = new Set(places.values());
  const rest = filed.flatMap((entry, place) => (paired.has(place) ? [] : { ...entry, place }));
  const logDecides = logged.some(({ verdict }) => !verdict.override);
  const history: RecordedVerdict[] = [];
  let next = 0;
  for (const entry of logged) {
    const place = places.get(entry);
    for (let early = rest[next]; early; early = rest[++next]) {
      if (place === undefined ? isLater(early.verdict, entry.verdict) : early.place > place) break;
      history.push(early);
    }
    history.push({ ...entry, verdict: withFile(entry.verdict, place === undefined ? undefined : filed[place]) });
  }
  const late = rest.slice(next);
  return logDecides
    ? { history, unlogged: late.map(({ verdict }) => verdict) }
    : { history: [...history, ...late], unlogged: [] };
}

function isLater(a: ImportedVerdict, b: ImportedVerdict): boolean {
  return a.at !== null && b.at !== null && a.at > b.at;
}

/** The file's id is kept, so that importing with the log after importing without it adds nothing. */
function withFile(logged: ImportedVerdict, filed: RecordedVerdict | undefined): ImportedVerdict {
  if (!filed) return logged;
  const { foreignId, verdict, by, message, file } = filed.verdict;
  return {
    ...logged,
    foreignId: verdict === logged.verdict ? foreignId : logged.foreignId,
    by: logged.by === 'unknown' ? by : logged.by,
    message,
    file,
  };
}
