/* `openspec archive` copies a change's delta specs into the project's specs, with any marker that is in them. */

/** The folder of the OpenSpec change whose `specs` folder holds this path, or is this path. */
export function findOpenSpecChange(path: string): string | null {
  return /^((?:.*\/)?changes\/[^/]+)\/specs(?:\/|$)/.exec(path)?.[1] ?? null;
}

/** Whether it is one of the project's own specs, which every later change is merged into. */
export function isCanonicalSpec(path: string): boolean {
  return /(?:^|\/)openspec\/specs\//.test(path);
}
