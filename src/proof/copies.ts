import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { isSecretNameIfUntracked } from '../credentials/credential-files.js';
import { gitBytes, gitFields, withEnv } from '../git/git.js';
import { indexOfTree, listTree, NO_USER_ATTRIBUTES, SUBMODULE_MODE, withoutAttributes } from '../git/trees.js';
import type { Checkout } from '../git/work-tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { copyFiles, type Listed, walk } from './copy-files.js';

const MAX_IGNORED_GIB = 2;
const MAX_IGNORED_FILES = 300_000;
const INSTALLED = /(?:^|[\\/])(?:node_modules|site-packages|vendor|\.?venv)(?:[\\/]|$)/;
const PACKAGE_CONTENT = /(?:^|[\\/])(?:node_modules|site-packages|vendor)[\\/][^\\/]+[\\/]/;

/** Makes throwaway copies of the project, each at some tree. They lie in the checkout's temporary folder. */
export interface Copies {
  /** A new copy of a tree, with the checkout's ignored files, such as `node_modules`. */
  make(tree: string): Promise<string>;
  /** A new copy of a copy, with whatever was built in it. */
  duplicate(copy: string): Promise<string>;
  remove(copy: string): Promise<void>;
}

/** Ignored files that hold credentials, such as `.env`, are copied only `withSecrets`. */
export function openCopies(
  workspace: Workspace,
  checkout: Checkout,
  { withSecrets }: { withSecrets: boolean },
): Copies {
  let ignored: Listed[] | undefined;
  const newFolder = (): string => {
    const folder = join(mkdtempSync(join(checkout.scratch, 'copy-')), 'project');
    mkdirSync(folder);
    return folder;
  };
  return {
    async make(tree) {
      ignored ??= listIgnored(workspace, checkout, tree).filter((file) => withSecrets || !holdsCredentials(file));
      const folder = newFolder();
      // Never linked: through a link, a run would load the checkout's own build, or write into it.
      await copyFiles(checkout.root, folder, ignored);
      // Written last, so that build tools take the sources as newer than any output that came along.
      writeTree(checkout, tree, folder);
      return folder;
    },
    async duplicate(copy) {
      const folder = newFolder();
      await copyFiles(copy, folder, [...walk(copy, '.')]);
      return folder;
    },
    // A run can make its files undeletable, and that must not cost the user the result.
    remove: (copy) => rm(dirname(copy), { recursive: true, force: true }).catch(() => {}),
  };
}

/** Packages ship certificates and test keys, which they need and which are nobody's secret. */
function holdsCredentials({ path, stats }: Listed): boolean {
  return !stats.isDirectory() && isSecretNameIfUntracked(path) && !PACKAGE_CONTENT.test(path);
}

/** What the project needs and no tree holds: ignored files and submodules. Installed packages get their room first. */
function listIgnored(workspace: Workspace, checkout: Checkout, tree: string): Listed[] {
  const ignored = gitFields(checkout, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const submodules = [...listTree(checkout, tree)].filter(([, { mode }]) => mode === SUBMODULE_MODE);
  // Git lists a folder that holds only ignored files, and then those files too.
  const tops: string[] = [];
  for (const path of [...ignored, ...submodules.map(([path]) => `${path}/`)].sort()) {
    const last = tops.at(-1);
    if (!last?.endsWith('/') || !path.startsWith(last)) tops.push(path);
  }
  tops.sort((a, b) => Number(INSTALLED.test(b)) - Number(INSTALLED.test(a)));

  const room = { bytes: MAX_IGNORED_GIB * 1024 ** 3, files: MAX_IGNORED_FILES };
  return tops.flatMap((top) => {
    const listed: Listed[] = [];
    let bytes = 0;
    for (const file of walk(checkout.root, top.replace(/\/$/, ''))) {
      bytes += file.stats.size;
      if (listed.push(file) <= room.files && bytes <= room.bytes) continue;
      const limit = `${MAX_IGNORED_GIB} GiB and ${MAX_IGNORED_FILES.toLocaleString('en')} files`;
      workspace.warn(`Runs go without ${top}, because a copy takes at most ${limit} that git ignores.`);
      return [];
    }
    room.bytes -= bytes;
    room.files -= listed.length;
    return listed;
  });
}

function writeTree(checkout: Checkout, tree: string, folder: string): void {
  // Attributes would run the user's filters, which may reach for the network.
  const attributes = [...listTree(checkout, tree).keys()].filter((path) => posix.basename(path) === '.gitattributes');
  const index = indexOfTree(withoutAttributes(checkout), tree, new Map(attributes.map((path) => [path, null])));
  const write = [...NO_USER_ATTRIBUTES, '-c', 'core.autocrlf=false', 'checkout-index', '--all', '--force'];
  gitBytes(withEnv({ ...index, cwd: folder }, { GIT_WORK_TREE: folder }), write);
}
