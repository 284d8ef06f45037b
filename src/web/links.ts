import { sha256 } from '../core/text.js';

type Query = Record<string, number | string | undefined>;

/** The address of a case's page, with any of its query's values. */
export function caseLink(name: string, query: Query = {}, fragment = ''): string {
  return `/cases/${encodeURIComponent(name)}${queryLink(query, fragment)}`;
}

/** A link to the same page with another query. It works in an exported file too. */
export function queryLink(query: Query, fragment = ''): string {
  const search = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encodeURIComponent(value)}`,
  );
  return `${search.length > 0 ? `?${search.join('&')}` : ''}${fragment && `#${fragment}`}`;
}

/** An element id that stays the same when other files come and go. */
export function fileId(section: 'file' | 'edits', path: string): string {
  return `${section}-${sha256(path).slice(0, 10)}`;
}

/** Names a line of the shown revision. No element has this id: the page's script finds the line in its file. */
export function lineFragment(path: string, line: number): string {
  return `${fileId('file', path)}:${line}`;
}
