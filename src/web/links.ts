/** The address of a case's page, with any of its query's values. */
export function caseLink(name: string, query: Record<string, number> = {}, fragment = ''): string {
  const search = Object.entries(query).map(([key, value]) => `${key}=${value}`);
  return `/cases/${encodeURIComponent(name)}${search.length > 0 ? `?${search.join('&')}` : ''}${fragment && `#${fragment}`}`;
}
