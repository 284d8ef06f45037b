import type { ChangeSubject } from '../../core/subject.js';
import { markedGenerated } from '../../git/attributes.js';
import { resolveCommit } from '../../git/repository.js';
import { withScratch } from '../../workspace/scratch.js';
import type { Workspace } from '../../workspace/workspace.js';
import { readBlobs } from '../blobs.js';
import { looksGenerated } from '../rules/file-kinds.js';
import { openCheckout } from '../select.js';

/** Whether the change's base has each of these files as generated. It reads only the base, so it needs no work tree. */
export async function areGeneratedAtBase(
  workspace: Workspace,
  { base, paths: entries }: ChangeSubject,
  paths: string[],
): Promise<boolean> {
  // A colleague's case can rest on a commit that this clone lacks. No gate is asked about such a change here.
  if (paths.length === 0 || base === null || !resolveCommit(workspace.store, base)) return true;
  const marked = await withScratch(workspace, (scratch) =>
    markedGenerated(openCheckout(workspace, scratch, false), base, paths),
  );
  const unmarked = paths.filter((path) => !marked.has(path) && !looksGenerated(path, ''));
  return unmarked.every((path) => {
    const own = entries.find((entry) => entry.path === path)?.old;
    // A renamed file was one of those that the change removes.
    const versions = own ? [own] : entries.flatMap((entry) => (entry.old && !entry.new ? entry.old : []));
    const ids = versions.map(({ id }) => id);
    for (const { text } of readBlobs(workspace.store, ids)) if (looksGenerated(path, text)) return true;
    return false;
  });
}
