import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { findCase } from '../cases/find-case.js';
import { addVerdict, type CaseTarget, openCase, record } from '../cases/record.js';
import { type Case, newCaseName } from '../core/case.js';
import { GainsayError } from '../core/errors.js';
import { type VerdictView, verdictView } from '../core/public-views.js';
import { cycleNumber } from '../formats/spec-kitty/cycle-file.js';
import { readCycles } from '../formats/spec-kitty/import.js';
import { type LedgerView, viewLedger } from '../ledger/view.js';
import { wholeFileDigest } from '../subjects/own-output.js';
import { readTextFile, storedPath } from '../workspace/files.js';
import { type Context, openWorkspace, type Workspace } from '../workspace/workspace.js';
import { cycleFilesIn } from './cycle-files.js';

export interface Imported {
  case: string;
  /** How many verdicts were new. */
  imported: number;
  verdicts: VerdictView[];
}

/** With one folder, its own fields stand at the top as well. */
export type ImportResult = Partial<Imported> & { imported: number; cases: Imported[]; warnings: string[] };

const EVENT_LOG = 'status.events.jsonl';
/** From a project's root: kitty-specs, the mission, tasks, the work package. */
const MAX_DEPTH = 4;

/** Reads a work package's review cycles into a case, or every work package's under a folder. */
export async function importCycles(
  options: Context & { path: string; case?: string | undefined },
): Promise<ImportResult> {
  const workspace = openWorkspace(options);
  const path = resolve(workspace.cwd, options.path);
  if (!existsSync(path)) throw new GainsayError('file-not-found', `${options.path} does not exist.`);
  const isCycleFile = statSync(path).isFile() && cycleNumber(basename(path).toLowerCase()) !== null;
  const found = cycleFolders(isCycleFile ? dirname(path) : path, MAX_DEPTH);
  // A work package that was approved at once has no file, only a line in the log.
  const folders = found.length === 0 && findEventLog(path) ? [path] : found;
  if (folders.length > 1 && options.case !== undefined) {
    throw new GainsayError(
      'usage',
      `${options.path} holds ${folders.length} work packages, and --case names only one.`,
    );
  }
  const results: (Imported | null)[] = [];
  for (const folder of folders) results.push(await importFolder(workspace, folder, options.case));
  const cases = results.filter((result) => result !== null);
  if (results.every((result) => result?.verdicts.length === 0)) {
    throw new GainsayError('nothing-to-import', `${options.path} holds no review-cycle-N.md that can be read.`);
  }
  const imported = cases.reduce((sum, one) => sum + one.imported, 0);
  return { ...(cases.length === 1 && cases[0]), imported, cases, warnings: workspace.warnings };
}

function cycleFolders(folder: string, depth: number): string[] {
  if (cycleFilesIn(folder).length > 0) return [folder];
  if (depth === 0) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name))
    .flatMap(({ name }) => cycleFolders(join(folder, name), depth - 1));
}

function findEventLog(folder: string): string | undefined {
  return [folder, dirname(folder), dirname(dirname(folder))].map((one) => join(one, EVENT_LOG)).find(existsSync);
}

/** Null if the folder holds only what Gainsay wrote, which is in the ledger already. */
async function importFolder(workspace: Workspace, folder: string, name: string | undefined): Promise<Imported | null> {
  const stored = storedPath(workspace, folder);
  const all = cycleFilesIn(folder);
  const hashCycle = (file: (typeof all)[number]): string => wholeFileDigest(file.name, file.text ?? '');
  const own = viewLedger(workspace.store).rendered(all.map(hashCycle));
  const files = all.flatMap((file) => {
    if (file.text === null) workspace.warn(`${posix.join(stored, file.name)} is not UTF-8 text, and was left out.`);
    return file.text === null || own.has(hashCycle(file)) ? [] : { name: file.name, text: file.text };
  });
  const log = findEventLog(folder);
  const events = log ? readTextFile(log) : null;
  const { verdicts, problems } = readCycles({ folder: basename(folder), files, events });
  for (const problem of problems) workspace.warn(`${stored}: ${problem}`);
  if (own.size > 0 && files.length + verdicts.length === 0) return null;

  return record(workspace, (transaction) => {
    const target = chooseCase(transaction.view, stored, name ?? basename(folder), name !== undefined);
    const earlier = transaction.draft(target).kase.verdicts;
    const known = earlier.map(({ source }) => source.kind === 'import' && source.foreign_id);
    const added = verdicts.filter(({ foreignId }) => !known.includes(foreignId));
    for (const { foreignId, verdict, override, by, at, message, file } of added) {
      const draft = openCase(transaction, target);
      const source = { kind: 'import', foreign_id: foreignId, override, by, at } as const;
      const { id } = addVerdict(workspace, transaction, draft, { verdict, subject: null, source, message });
      if (file) draft.add({ type: 'cycle.filed', verdict: id, path: posix.join(stored, file) });
    }
    const { kase } = transaction.draft(target);
    return { case: kase.label, imported: added.length, verdicts: kase.verdicts.map((one) => verdictView(kase, one)) };
  });
}

/** The case is named after the folder, with its mission in front if another mission has a work package of that name. */
function chooseCase(view: LedgerView, stored: string, name: string, isNamed: boolean): CaseTarget {
  const findMission = (folder: string): string | undefined => /([^/]+)\/tasks\/[^/]+$/.exec(folder)?.[1];
  const mission = findMission(stored);
  // A verdict that is only in the log has no file whose path names its mission, so the case's place records it.
  const place = mission && !isNamed ? `mission:${mission}` : null;
  const belongsToOtherMission = (kase: Case): boolean =>
    (kase.place?.startsWith('mission:') && kase.place !== place) ||
    kase.verdicts.some(({ file }) => file && (findMission(posix.dirname(file)) ?? mission) !== mission);
  const plain = isNamed ? name : name.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[._-]+/, '');
  const namesake = findCase(view, plain);
  const slug = place && namesake && belongsToOtherMission(namesake) ? `${mission}/${plain}` : plain;
  return findCase(view, slug) ?? { ...newCaseName(slug, null), place };
}
