import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Access } from '../agent.js';

const ALLOWED_KINDS = { read: ['read', 'search'], write: ['read', 'search', 'edit', 'delete', 'move'] };

/** Whether an agent that asks may use a tool. It never may run a command, or use one that does not say on which files. */
export function isAllowed(access: Access, { kind, locations }: Pick<ToolCallUpdate, 'kind' | 'locations'>): boolean {
  if (access.kind === 'none' || !ALLOWED_KINDS[access.kind].includes(kind ?? 'other') || !locations?.length)
    return false;
  const root = realpathSync.native(access.folder);
  return locations.every((location) => {
    const real = followLinks(resolve(access.folder, location.path));
    if (real === null || isAbsolute(relative(root, real))) return false;
    const names = relative(root, real).split(sep);
    if (names[0] === '..' || names.some((name) => name.toLowerCase() === '.git')) return false;
    return access.kind === 'read' || !access.isHidden(names.join('/'));
  });
}

/** Where a path leads, whether or not the file exists yet. Null if that cannot be known, as for a broken link. */
function followLinks(path: string): string | null {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  } catch {
    return null;
  }
  const folder = dirname(path) === path ? null : followLinks(dirname(path));
  return folder && join(folder, basename(path));
}
