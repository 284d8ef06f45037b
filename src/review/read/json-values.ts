/* A model's JSON can hold any type in any field, so every field is read through one of these. */

export type Fields = Record<string, unknown>;

/** An object's fields under lower-case names. Anything else has none. */
export function lowerCaseFields(value: unknown): Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return {};
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]));
}

/** The first value that is a number or a string with something in it. */
export function firstText(...values: unknown[]): string {
  return String(values.find((value) => (typeof value === 'string' && value.trim()) || typeof value === 'number') ?? '');
}

export function asList(value: unknown): unknown[] {
  if (value === null || value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

export function isTrue(value: unknown): boolean {
  return value === true || /^(?:true|yes|1)$/i.test(firstText(value));
}

/** An object or list and all those in it, outermost first. It does not recurse, so any depth is safe. */
export function allContainers(value: unknown): object[] {
  const containers: object[] = typeof value === 'object' && value !== null ? [value] : [];
  for (const container of containers) {
    for (const child of Object.values(container)) {
      if (typeof child === 'object' && child !== null) containers.push(child);
    }
  }
  return containers;
}
