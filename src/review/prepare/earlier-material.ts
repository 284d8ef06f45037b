import type { Subject } from '../../core/subject.js';
import { isRetained, readKept } from '../../ledger/kept.js';
import { openCheckout } from '../../subjects/select.js';
import type { Workspace } from '../../workspace/workspace.js';
import { maskSnapshot } from '../ground/masked-snapshot.js';
import { changeMaterial } from './change-material.js';
import type { Material } from './material.js';

/** An earlier revision as its reviewers saw it, readable while `scratch` lasts. Null if it is not on this machine. */
export function retained(
  workspace: Workspace,
  scratch: string,
  subject: Subject,
): Pick<Material, 'snapshot' | 'pieces' | 'leftOut'> | null {
  if (!isRetained(workspace.store, subject)) return null;
  if (subject.kind === 'change') return changeMaterial(openCheckout(workspace, scratch, false), subject);
  const text = readKept(workspace.store, 'revisions', subject.digest);
  const read = (path: string): string | null => (path === subject.path ? text : null);
  return { snapshot: maskSnapshot({ subjectPaths: [subject.path], paths: () => [], read }), pieces: [], leftOut: [] };
}
