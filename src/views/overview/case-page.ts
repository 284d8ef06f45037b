import { findCase, requireCase } from '../../cases/find-case.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { ranked } from '../../core/finding.js';
import { loadConfig } from '../../workspace/config.js';
import { withScratch } from '../../workspace/scratch.js';
import { type FindingDetail, findingDetail } from '../show.js';
import { type Anchor, anchorsIn } from './anchors.js';
import type { CachedLedger, OpenLedger } from './cached-ledger.js';
import { type CaseOverview, summarizeCase } from './case-summary.js';
import { type Listing, withinLimit } from './listing.js';
import { type Content, layOutContent, MAX_LINES } from './revision-content.js';
import {
  type Absent,
  compareRevisions,
  listRevisions,
  type Revision,
  type RevisionReader,
  revisionReader,
} from './revisions.js';
import { buildTimeline, type TimelineEntry } from './timeline.js';
import { findingWaitsFor, type Waiting } from './waiting.js';

export interface PlacedFinding extends FindingDetail {
  waiting: Waiting | null;
  /** Null if it is at no line of the revision that is shown. */
  anchor: Anchor | null;
  /** The revision that it was first raised on. */
  revision: number | null;
}

export interface Comparison {
  from: number;
  to: number;
  difference: Listing[] | Absent;
}

/** All that the page of one case shows. */
export interface CasePageData extends CaseOverview {
  revisions: Revision[];
  /** The revision in `content`. Null if the case has none. */
  shown: Revision | null;
  content: Content;
  findings: PlacedFinding[];
  timeline: TimelineEntry[];
  /** Null unless there are two revisions. */
  comparison: Comparison | null;
}

/** Revisions by number. By default the latest is shown, and buildComparison with the one before. */
export type RevisionChoice = Partial<Record<'revision' | 'from' | 'to', string | undefined>>;

const NO_CONTENT: Absent = { kind: 'absent', why: 'This case is bound to no content.' };

/** A case whose every event is damaged is listed under its folder's key, which no other command takes for a name. */
export function listedCase({ view, cases }: CachedLedger, name: string): Case {
  return findCase(view, name) ?? cases().find(({ label }) => label === name) ?? requireCase(view, name);
}

export async function readCasePage(ledger: OpenLedger, kase: Case, choice: RevisionChoice): Promise<CasePageData> {
  const { workspace } = ledger;
  const { policy } = await loadConfig(workspace);
  const revisions = listRevisions(kase);
  const chosen = (name: string | undefined): Revision | undefined =>
    name === undefined ? undefined : revisionNamed(kase, revisions, name);
  const shown = chosen(choice.revision) ?? revisions.find(({ subject }) => subject.digest === kase.subject?.digest);
  const to = chosen(choice.to) ?? (shown?.number === 1 ? revisions[1] : shown);
  const from = chosen(choice.from) ?? revisions[(to?.number ?? 0) - 2];

  const { content, anchors, comparison } = await withScratch(workspace, async (scratch) => {
    const open = await revisionReader(workspace, scratch);
    return {
      ...layOutRevision(kase, revisions, shown, open),
      comparison: from && to ? buildComparison(open, from, to) : null,
    };
  });
  const findings = ranked(kase.findings).map((finding) => ({
    ...findingDetail(kase, finding),
    waiting: findingWaitsFor(kase, finding),
    anchor: anchors.get(finding.id) ?? null,
    revision: revisions.find(({ rounds }) => rounds.some(({ id }) => id === finding.claims[0]?.round))?.number ?? null,
  }));
  return {
    ...(await summarizeCase(ledger, kase, policy)),
    ...{ revisions, shown: shown ?? null, content, findings, comparison },
    timeline: buildTimeline(kase),
  };
}

function layOutRevision(
  kase: Case,
  revisions: Revision[],
  shown: Revision | undefined,
  open: RevisionReader,
): ReturnType<typeof layOutContent> {
  if (!shown) return { content: NO_CONTENT, anchors: new Map() };
  const opened = open(shown);
  if ('why' in opened) return { content: opened, anchors: new Map() };
  return layOutContent(shown, opened, anchorsIn(shown, revisions, open, kase.findings));
}

function buildComparison(open: RevisionReader, from: Revision, to: Revision): Comparison {
  const found = compareRevisions(open, from, to);
  return {
    from: from.number,
    to: to.number,
    difference: 'why' in found ? found : withinLimit(found, MAX_LINES, () => []),
  };
}

function revisionNamed(kase: Case, revisions: Revision[], name: string): Revision {
  const revision = revisions.find(({ number }) => String(number) === name);
  if (revision) return revision;
  throw new GainsayError('unknown-revision', `Case ${kase.label} has no revision "${name}".`);
}
