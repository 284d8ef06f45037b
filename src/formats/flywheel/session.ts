import * as z from 'zod';
import { readJson } from './json-file.js';

/** Where a project keeps its sessions. Ixion is a later version of Flywheel. */
export const PLUGIN_FOLDERS = ['.flywheel/plugin', '.ixion/plugin'];
export const ACTIVE_FILE = 'active.json';
export const SPEC_FILE = 'spec.json';
export const FINDINGS_FILE = 'review.findings.json';
export const SIDECAR_SUFFIX = '.pre-consolidation';

const activeSchema = z.object({
  schema_version: z.literal(1).optional(),
  session_id: z.string().regex(/^[^./\\\0][^/\\\0]*$/, 'must be the name of a folder in sessions/'),
});

export function readActiveSession(text: string, file: string): string {
  return readJson(activeSchema, text, file, 'record of the active session').session_id;
}

/** The id of the session that a spec belongs to, if its path is a session's. */
export function findSessionName(specPath: string): string | null {
  const [tool, plugin, sessions, id, file] = specPath.split(/[\\/]/).slice(-5);
  const isSession = PLUGIN_FOLDERS.includes(`${tool}/${plugin}`) && sessions === 'sessions' && file === SPEC_FILE;
  return isSession ? (id ?? null) : null;
}
