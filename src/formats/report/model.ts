import { citePlace } from '../../core/finding.js';
import type { Severity } from '../../core/review.js';
import type { RulingVerdict } from '../../core/ruling.js';
import { sha256, shortened } from '../../core/text.js';
import { issueKey, type KeyKind, type KeyParts } from './vocabulary.js';

/* What a code-review report is written from. Every string is plain text: the writer makes it safe. */

/** A finding (F), a test gap (T), or an area that was not covered (A). */
export interface Item {
  id: string;
  kind: 'finding' | 'test-gap' | 'area';
  /** Null for an area, as `key` is. */
  severity: Severity | null;
  /** The issue key. The fingerprint is its hash. */
  key: string | null;
  title: string;
  text: string;
  path: string | null;
  line: number | null;
  /** Who raised it. */
  origins: string[];
}

/** What has changed since a decision was settled. */
export interface Reopening {
  kind: 'code' | 'contract' | 'evidence';
  ref: string;
  change: string;
}

export interface Scope {
  kind: string;
  description: string;
  baseline: string;
  target: string;
  fingerprint: string;
}

export interface ReportFile {
  id: string;
  path: string;
}

export interface Review extends ReportFile {
  chain: string;
  at: string;
  /** Set for generation 1. `reconciled` has each settled item that the reviewer raised again. */
  parents: {
    report: ReportFile;
    resolution: ReportFile;
    reconciled: { item: Item; verdict: RulingVerdict; reopened: { as: string; delta: Reopening } | null }[];
  } | null;
  scope: Scope;
  paths: string[];
  reviewers: { name: string; complete: boolean }[];
  /** Why the review is incomplete, if it is. */
  incomplete: string | null;
  /** Findings, test gaps and areas. */
  items: Item[];
  /** What became of an item since, in a sentence, by its id. */
  answers: Record<string, string>;
}

/** The review that a resolution answers. */
export interface Source extends ReportFile {
  type: 'code-review report' | 'PR feedback' | 'review notes';
  chain: string;
  recommendation: string | null;
  completion: string | null;
  fingerprint: string | null;
  trigger: string;
  /** Set for generation 1. */
  parent: ReportFile | null;
  /** Null unless the source came as a report. */
  valid: boolean | null;
}

const KEY_PART_LENGTH = 160;

type KeyWords = { [Part in keyof KeyParts]?: string | null | undefined };

/** Makes the function that gives out one report's issue keys, from a key or from words. No two are the same. */
export function issueKeys(): (kind: KeyKind, given: string | KeyWords) => string {
  const uses = new Map<string, number>();
  return (kind, given) => {
    const wanted = typeof given === 'string' ? given : keyFromWords(kind, given);
    let key = wanted;
    while (uses.has(key)) {
      uses.set(wanted, (uses.get(wanted) ?? 1) + 1);
      key = `${wanted} (instance ${uses.get(wanted)})`;
    }
    uses.set(key, 1);
    return key;
  };
}

function keyFromWords(kind: KeyKind, { entry, contract, effect }: KeyWords): string {
  return issueKey(kind, {
    entry: shortened(entry ?? 'the change', KEY_PART_LENGTH),
    contract: shortened(contract ?? 'as the reviewer expects', KEY_PART_LENGTH),
    effect: shortened(effect ?? '', KEY_PART_LENGTH),
  });
}

/** The format leaves the scope fingerprint's recipe open. Ours is the hash of the git trees on either side. */
export function treesFingerprint(oldTree: string, newTree: string): string {
  return `sha256:${sha256(`${oldTree} ${newTree}`)}`;
}

export function formatPlace({ path, line }: Pick<Item, 'path' | 'line'>): string {
  return path === null ? 'no file named' : citePlace(path, line);
}
