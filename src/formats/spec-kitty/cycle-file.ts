import { Document, Scalar } from 'yaml';
import { GainsayError } from '../../core/errors.js';
import { splitFrontmatter } from './frontmatter.js';

export interface CycleToRender {
  number: number;
  verdict: 'approved' | 'rejected';
  reviewer: string;
  /** An ISO 8601 time. */
  at: string;
  /** The absolute path of the folder that holds the cycles. */
  folder: string;
  caseLabel: string;
  body: string;
  override?: { actor: string; reason: string };
}

/** The N of `review-cycle-N.md`, or null for any other name. */
export function cycleNumber(fileName: string): number | null {
  const digits = /^review-cycle-([1-9]\d{0,14})\.md$/.exec(fileName)?.[1];
  return digits ? Number(digits) : null;
}

/** The `WP01` of a folder named `WP01-safe-export`. */
export function workPackageId(folderName: string): string | null {
  return /^WP\d+(?=$|[-_.])/i.exec(folderName)?.[0].toUpperCase() ?? null;
}

/** A cycle file for both of Spec Kitty's parsers: the older one needs `verdict`, and the newer one ignores it. */
export function renderCycle(cycle: CycleToRender): string {
  const { override } = cycle;
  const [name = '', tasks, mission = ''] = cycle.folder.split(/[\\/]/).filter(Boolean).reverse();
  const wpId = workPackageId(name) ?? readSlug(name) ?? 'WP01';
  const reviewer = toYamlLine(cycle.reviewer) || 'unknown';
  const at = quoted(toTheSecond(cycle.at));
  const fields = {
    affected_files: [],
    cycle_number: cycle.number,
    mission_slug: (tasks === 'tasks' ? readSlug(mission) : null) ?? readSlug(cycle.caseLabel) ?? 'mission',
    reproduction_command: null,
    reviewed_at: at,
    reviewer_agent: /^\w/.test(reviewer) ? reviewer : quoted(reviewer),
    verdict: cycle.verdict,
    wp_id: wpId,
    ...(override && {
      review_artifact_override_at: at,
      review_artifact_override_actor: quoted(toYamlLine(override.actor)),
      review_artifact_override_wp_id: wpId,
      review_artifact_override_reason: quoted(toYamlLine(override.reason)),
    }),
  };
  // YAML 1.1 loaders take a bare `no`, `1_000` or `2026-01-01` for something other than a string.
  const yaml = new Document(fields, { compat: 'yaml-1.1', aliasDuplicateObjects: false }).toString({
    lineWidth: 0,
    nullStr: '',
  });
  const body = cycle.body.trim() === '' ? defaultBody(cycle.verdict, reviewer) : cycle.body.trimEnd();
  return `---\n${yaml}---\n\n${body}\n`;
}

/** What two texts share when one is a copy of the other. Apply it to both sides. */
export function comparableBody(text: string): string {
  return toYamlLine(splitFrontmatter(text).body).normalize('NFC');
}

/** Whether the text has a cycle file's frontmatter, whatever the file is called. */
export function looksLikeCycle(text: string): boolean {
  return splitFrontmatter(text).blocks.some((block) =>
    ['cycle_number', 'wp_id'].every((key) => new RegExp(`^["']?${key}["']?:`, 'm').test(block)),
  );
}

/** Spec Kitty refuses a blank body. */
function defaultBody(verdict: CycleToRender['verdict'], reviewer: string): string {
  return `${verdict === 'approved' ? 'Approved' : 'Rejected'} by ${reviewer}.`;
}

function readSlug(name: string): string | null {
  const slug = name
    .replace(/[^\w.-]+/g, '-')
    .replace(/\.{2,}/g, '.')
    .replace(/^[_.-]+/, '');
  return slug || null;
}

function toTheSecond(at: string): string {
  const time = new Date(at);
  if (Number.isNaN(time.getTime())) {
    throw new GainsayError('bad-time', `"${at}" is not a time. Give one such as 2026-12-01T09:30:00Z.`);
  }
  return time.toISOString().replace(/\.\d+Z$/, 'Z');
}

function quoted(value: string): Scalar<string> {
  return Object.assign(new Scalar(value), { type: Scalar.QUOTE_SINGLE });
}

/** Control characters go too: YAML forbids them, and Python ends a line at some. */
function toYamlLine(text: string): string {
  return text.replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, ' ').trim();
}
