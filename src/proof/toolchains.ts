import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../agents/agent.js';
import { tryOr } from '../core/errors.js';
import { homeFolder } from '../workspace/workspace.js';

const PROGRAM_FOLDERS = ['bin', 'sbin', 'shims', 'condabin'];

/** What a toolchain keeps beside its programs. The rest of its folder may hold a login, as `~/.cargo` does. */
const PREFIX_PARTS = [
  ...PROGRAM_FOLDERS,
  ...['lib', 'lib64', 'libexec', 'include', 'share', 'ssl', 'pyvenv.cfg', 'conda-meta'],
  // Version managers, then Cargo.
  ...['versions', 'version', 'installs', 'plugins', 'tools/image', 'tools/user', 'registry'],
];

/** Go and Java need folders whose names any project could have, so those count only beside the file that marks them. */
const MARKED_PARTS = { VERSION: ['pkg', 'src', 'go.env'], release: ['conf'] };

/** Toolchains and downloaded packages that no PATH leads to, from the home folder. */
const HOME_STORES = [
  ...['.rustup', '.cargo/registry', 'go/pkg/mod', '.m2/repository', '.tool-versions'],
  ...['.local/lib', '.local/share/uv/python', '.cache/node/corepack'],
];

/** Each of these names a folder that holds a toolchain and nothing else. */
const STORE_VARIABLES = ['JAVA_HOME', 'GOROOT', 'GOMODCACHE', 'RUSTUP_HOME'];

/** What toolchains read in order to find their own files. */
export const TOOLCHAIN_VARIABLES = [
  ...STORE_VARIABLES,
  'CARGO_HOME',
  'GOPATH',
  'PYENV_ROOT',
  'PYENV_VERSION',
  'ASDF_DATA_DIR',
  'VOLTA_HOME',
  'CONDA_PREFIX',
];

/** The folders on the PATH as they really are. Relative ones are dropped: they would find a program in the project. */
export function realPathFolders({ PATH = '' }: Environment): string[] {
  const folders = PATH.split(delimiter).filter((folder) => isAbsolute(folder) && isFolder(folder));
  return [...new Set(folders.map((folder) => realpathSync(folder)))];
}

/** The files and folders that the programs on the PATH need in order to run. */
export function listToolchains(env: Environment): string[] {
  const home = homeFolder(env);
  // These hold all of a person's files, and are no toolchain's own folder.
  const shared = [home, join(home, '.local')].filter(existsSync).map((folder) => realpathSync(folder));
  const prefixParts = (folder: string): string[] =>
    PROGRAM_FOLDERS.includes(basename(folder)) && !shared.includes(dirname(folder)) ? listParts(dirname(folder)) : [];
  const folders = realPathFolders(env).filter((folder) => !shared.includes(folder));
  // A folder that cannot be listed has nothing that a run could use.
  const linked = folders.flatMap((folder) => tryOr(() => linkedPrograms(folder), []));
  const needed = [
    ...folders,
    ...linked,
    ...[...new Set([...folders, ...linked.map((program) => dirname(program))])].flatMap(prefixParts),
    ...STORE_VARIABLES.flatMap((name) => env[name] || []),
    ...HOME_STORES.map((store) => join(home, store)),
  ];
  return [...new Set(needed)].filter(existsSync);
}

function listParts(prefix: string): string[] {
  const marked = Object.entries(MARKED_PARTS).flatMap(([mark, parts]) =>
    existsSync(join(prefix, mark)) ? [mark, ...parts] : [],
  );
  return [...PREFIX_PARTS, ...marked].map((part) => join(prefix, part));
}

/** Where the links in a folder of programs lead. */
function linkedPrograms(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join(folder, name))
    .filter((link) => existsSync(link) && !isFolder(link))
    .map((link) => realpathSync.native(link));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
