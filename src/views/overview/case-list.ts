import { type Case, lastActivity } from '../../core/case.js';
import { ranked } from '../../core/finding.js';
import { findingView, subjectView } from '../../core/public-views.js';
import type { Severity } from '../../core/review.js';
import { loadConfig } from '../../workspace/config.js';
import type { CachedLedger } from './cached-ledger.js';
import { type CaseOverview, summarizeCase } from './case-summary.js';
import { findingWaitsFor, type Waiting } from './waiting.js';

export interface CaseRow extends CaseOverview {
  /** The findings that are waiting for something, ranked. */
  open: { id: string; severity: Severity; title: string; waiting: Waiting }[];
  findings: number;
}

export interface CaseList {
  query: string;
  /** In the whole ledger. */
  total: number;
  matches: number;
  page: number;
  pages: number;
  rows: CaseRow[];
}

const PAGE_SIZE = 30;

/** One page of the cases that have every word of `query`, the latest first. */
export async function caseList(ledger: CachedLedger, query: string, wantedPage: number): Promise<CaseList> {
  const config = await loadConfig(ledger.workspace);
  const cases = ledger.cases();
  const words = foldCase(query).split(/\s+/).filter(Boolean);
  const matching = cases
    .filter((kase) => {
      const text = words.length > 0 ? searchText(kase) : '';
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => (lastActivity(a) < lastActivity(b) ? 1 : -1));
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  const page = Math.min(Math.max(Math.trunc(wantedPage) || 1, 1), pages);
  const rows: CaseRow[] = [];
  for (const kase of matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)) {
    const open = ranked(kase.findings).flatMap((finding) => {
      const { id, severity, title } = findingView(kase, finding);
      const waiting = findingWaitsFor(kase, finding);
      return waiting ? { id, severity, title, waiting } : [];
    });
    const overview = await summarizeCase(ledger, kase, config);
    // What an approval has let go waits for nobody.
    rows.push({ ...overview, open: overview.gate === 'approved' ? [] : open, findings: kase.findings.length });
  }
  return { query, total: cases.length, matches: matching.length, page, pages, rows };
}

function searchText({ label, subject, findings, rounds }: Case): string {
  const texts = [
    label,
    subject?.kind === 'change' ? subject.branch : '',
    subject ? subjectView(subject).files : [],
    rounds.flatMap(({ panel }) => panel.map(({ name }) => name)),
    findings.flatMap(({ claims }) =>
      claims.map(({ title, why, fix, quote, reviewer }) => [title, why, fix, quote, reviewer].join(' ')),
    ),
    findings.flatMap(({ answers }) => answers.map(({ disposition }) => disposition.text)),
  ];
  return foldCase(texts.flat().join('\n'));
}

function foldCase(text: string): string {
  return text.normalize('NFC').toLowerCase();
}
