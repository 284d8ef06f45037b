import { findCase, requireCase } from '../../cases/find-case.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { ranked } from '../../core/finding.js';
import { memoize } from '../../core/memoize.js';
import type { KeptReproduction } from '../../core/proof.js';
import { caseBefore } from '../../core/replay.js';
import { loadConfig } from '../../workspace/config.js';
import { withScratch } from '../../workspace/scratch.js';
import { type FindingDetail, findingDetail } from '../show.js';
import { type Anchor, type Placement, placeFindings } from './anchors.js';
import type { CachedLedger, OpenLedger } from './cached-ledger.js';
import { type CaseOverview, summarizeCase, summarizePast } from './case-summary.js';
import { type Comparison, compareRevisions } from './comparison.js';
import { type Content, type LineLimit, layOutContent } from './revision-content.js';
import { type Absent, listRevisions, makeRevisionReader, type Revision } from './revisions.js';
import { buildTimeline, type TimelineEntry } from './timeline.js';
import { type AnswerCommand, findingWaitsFor, listAnswerCommands, type Waiting } from './waiting.js';

export interface PlacedFinding extends FindingDetail {
  waiting: Waiting | null;
  commands: AnswerCommand[];
  /** Its reproduction in full, with every run. */
  kept: KeptReproduction | null;
  /** Null if it is at no line of the revision that is shown. */
  anchor: Anchor | null;
  /** Whether the passage that it cited has been deleted. */
  isGone: boolean;
  /** The revision that it was first raised on. */
  revision: number | null;
}

/** All that the page of one case shows. For an earlier revision, the overview is of that revision. */
export interface CasePageData extends CaseOverview {
  revisions: Revision[];
  /** The revision in `content`. Null if the case has none. */
  shown: Revision | null;
  content: Content | Absent;
  findings: PlacedFinding[];
  timeline: TimelineEntry[];
  /** Null unless there are two revisions. */
  comparison: Comparison | null;
}

export interface PageRequest extends LineLimit {
  /** By number. By default the latest is shown, and compared with the one before. */
  revision?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
  /** Whether `kase` is a case as it once stood, so that the checkout says nothing about it. */
  isPast?: boolean;
}

/** A case whose every event is damaged is listed under its folder's key, which no other command takes for a name. */
export function listedCase({ view, cases }: CachedLedger, name: string): Case {
  return findCase(view, name) ?? cases().find(({ label }) => label === name) ?? requireCase(view, name);
}

export async function readCasePage(ledger: OpenLedger, kase: Case, request: PageRequest): Promise<CasePageData> {
  const config = await loadConfig(ledger.workspace);
  const revisions = listRevisions(kase);
  const shown = chooseRevision(kase, revisions, request.revision) ?? revisions.at(-1);
  const { content, placements, comparison } = await readRevision(ledger, kase, revisions, shown, request);
  const findings = ranked(kase.findings).map((finding): PlacedFinding => {
    const waiting = findingWaitsFor(kase, finding);
    return {
      ...findingDetail(kase, finding),
      waiting,
      kept: finding.reproduction,
      commands: waiting ? listAnswerCommands(kase, finding) : [],
      anchor: 'why' in content ? null : (content.anchors.get(finding.label) ?? null),
      isGone: placements.get(finding.label) === 'gone',
      revision:
        revisions.find(({ rounds }) => rounds.some(({ id }) => id === finding.claims[0]?.round))?.number ?? null,
    };
  });
  const [replacedBy] = revisions[shown?.number ?? 0]?.events ?? [];
  const overview =
    replacedBy || request.isPast
      ? await summarizePast(
          ledger,
          replacedBy ? { ...caseBefore(kase, replacedBy), problems: kase.problems } : kase,
          config,
        )
      : await summarizeCase(ledger, kase, config);
  return {
    ...overview,
    revisions,
    shown: shown ?? null,
    content,
    findings,
    comparison,
    timeline: buildTimeline(kase, overview.unfinished),
  };
}

async function readRevision(
  ledger: OpenLedger,
  kase: Case,
  revisions: Revision[],
  shown: Revision | undefined,
  request: PageRequest,
): Promise<Pick<CasePageData, 'content' | 'comparison'> & { placements: Map<string, Placement> }> {
  if (!shown) return { content: { why: 'This case is bound to no content.' }, placements: new Map(), comparison: null };
  const to = chooseRevision(kase, revisions, request.to) ?? (shown.number === 1 ? revisions[1] : shown);
  const from = chooseRevision(kase, revisions, request.from) ?? revisions[(to?.number ?? 0) - 2];
  return withScratch(ledger.workspace, async (scratch) => {
    const read = await makeRevisionReader(ledger, scratch, revisions);
    const place = memoize((revision: Revision) => placeFindings(revision, revisions, read, kase.findings));
    const [content, placements] = [read(shown), place(shown)];
    return {
      content: 'why' in content ? content : layOutContent(content, placements, request),
      placements,
      comparison: from && to ? compareRevisions(read, [from, to], place, request) : null,
    };
  });
}

function chooseRevision(kase: Case, revisions: Revision[], name: string | undefined): Revision | undefined {
  const revision = revisions.find(({ number }) => String(number) === name);
  if (revision || name === undefined) return revision;
  throw new GainsayError('unknown-revision', `Case ${kase.label} has no revision "${name}".`);
}
