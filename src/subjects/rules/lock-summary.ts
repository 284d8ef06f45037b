import { counted } from '../../core/text.js';

const CHECKSUM = /(?<=["\s#])(?:sha(?:1|256|384|512)[-:=]|h1:|zh:)[\w+/]{20,128}={0,2}/g;
const ORIGIN = /\b[a-z][a-z+]{1,15}:\/\/[^\s/"',)]{1,300}/gi;
const VERSION = /^"?version"?(?::| =)? "?([\w.+-]{1,80})"?,?$/;
const TARBALL =
  /^"?resolved"?:? "https:\/\/[\w.-]+\/((?:@[\w.-]+\/)?([\w.-]+))\/-\/([\w.+-]+)\.tgz(?:#[\da-f]{40})?",?$/;

/** Lines that name no package and no source. Each shape is strict, so that nothing else can pass as one. */
const ROUTINE = [
  /^[[\]{}(),]*$/,
  /^(?:\[\[package\]\]|(?:"?(?:dependencies|devDependencies|engines|files|requires)"?)(?::| =)(?: [[{])?)$/,
  /^"?(?:integrity|checksum|content-hash|shasum)"?(?::| =)? "?(?:…|(?:10c0\/)?[\da-f]{32,128})"?,?$/,
  /^resolution: \{integrity: …\}$/,
  /^\{file = "[\w.+!-]+", hash = "…"\},?$/,
  /^"(?:dev|devOptional|optional|peer)": true,?$/,
  /^"license": "[\w.-]{1,30}",?$/,
  // What a package asks for. What it gets has an entry of its own.
  /^"?[\w@/.-]+"?:? "[\^~>][\d.x*^~<>=| -]{1,80}",?$/,
];

/**
 * What a patch adds to a lock file, and from where. It knows few formats, so it drops only the lines that it knows to be
 * routine, and shows every other added line.
 */
export function summarizeLockPatch(patch: string): string {
  const rows: string[] = [];
  const origins = new Map<string, number>();
  let [added, removed] = [0, 0];
  // A version joins the line above it, which names the package, and is shown already unless it did not change.
  let name: string | null = null;
  let isNameShown = false;

  const hunks = patch.indexOf('\n@@ ');
  for (const line of hunks < 0 ? [] : patch.slice(hunks + 1).split('\n')) {
    const text = line.slice(1).trim();
    if (line.startsWith(' ')) [name, isNameShown] = [bareName(text), false];
    if (line.startsWith('-')) removed++;
    if (!line.startsWith('+')) continue;
    added++;
    for (const origin of text.match(ORIGIN) ?? []) origins.set(origin, (origins.get(origin) ?? 0) + 1);
    const short = text.replace(CHECKSUM, '…');
    if (ROUTINE.some((shape) => shape.test(short)) || isUsualTarball(short, rows.at(-1) ?? '', origins)) continue;
    const version = VERSION.exec(short)?.[1];
    if (version && name !== null) {
      if (isNameShown) rows.pop();
      rows.push(`${name} ${version}`);
    } else rows.push(bareName(short));
    [name, isNameShown] = [version ? null : bareName(short), true];
  }

  return [
    `This lock file's diff is large, so this is a summary. It adds ${counted(added, 'line')} and removes ${removed}.`,
    ...(origins.size > 0 ? ['', 'The added addresses are at:'] : []),
    ...[...origins].map(([origin, count]) => `${origin} (${count})`),
    '',
    'The added lines, less checksums, licences, version ranges and tarballs that have the usual address:',
    ...rows,
    '',
  ].join('\n');
}

/** Whether a line is the npm tarball of just the package and version in `row`, at the first origin that was met. */
function isUsualTarball(line: string, row: string, origins: Map<string, number>): boolean {
  const [, name, base, file] = TARBALL.exec(line) ?? [];
  const version = row.slice(row.lastIndexOf(' ') + 1);
  const [first] = origins.keys();
  if (file !== `${base}-${version}` || !line.includes(`"${first}/`)) return false;
  return row.endsWith(`node_modules/${name} ${version}`) || row.replace(/^"/, '').startsWith(`${name}@`);
}

function bareName(line: string): string {
  return /^"([\w@/.-]+)": \{$/.exec(line)?.[1] ?? line;
}
