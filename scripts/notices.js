import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|notice|copying|third.?party)/i;

const HELPERS_NOTICE = `The apply-seccomp programs in chunks/vendor are unchanged copies from @anthropic-ai/sandbox-runtime, whose source is at
https://github.com/anthropics/sandbox-runtime. They include the GNU C Library, which is under the GNU Lesser General
Public License, version 2.1 or later. Its source and licence are at https://www.gnu.org/software/libc/.
`;

/** The licence and notices of each package that has code in the bundle that esbuild's `metafile` describes. */
export async function collectNotices(root, metafile) {
  const files = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const notices = await Promise.all([...folders].map((folder) => readNotice(join(root, folder))));
  return [...[...new Set(notices)].sort(), HELPERS_NOTICE].join(`\n${'-'.repeat(80)}\n\n`);
}

async function readNotice(folder) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder)).filter((file) => NOTICE_FILE.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
  return `${[`${name} ${version} (${license})`, ...texts].map((text) => text.trim()).join('\n\n')}\n`;
}
