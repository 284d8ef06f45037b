import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeReview } from '../../../formats/report/write/review.js';
import { gitFields } from '../../../git/git.js';
import type { Checkout } from '../../../git/work-tree.js';
import { saveFile } from '../../../ledger/whole-file.js';
import { wholeFileDigest } from '../../../subjects/own-output.js';
import { absolutePath, writeOrExplain } from '../../../workspace/files.js';
import type { EffectContext } from '../../runner/driver.js';
import type { ReceivedFinding, Resolution } from '../flow/model.js';
import { toFixReport, toSourceReport } from '../reports/items.js';
import { writeResolution } from '../reports/resolution.js';
import { readIntake } from './stored-intake.js';

export const REPORTS_FOLDER = 'tmp/reviews';

const IGNORE_ALL = '# Gainsay wrote this. To commit these reports, empty this file.\n*\n';

/** Has git ignore the reports, unless the user has chosen for themselves, by committing one or by a `.gitignore` there. */
export function ignoreReports(checkout: Checkout): void {
  const path = `${REPORTS_FOLDER}/.gitignore`;
  const isChosen =
    existsSync(join(checkout.root, path)) ||
    gitFields(checkout, ['ls-files', '-z', '--', `:/${REPORTS_FOLDER}`]).length > 0;
  if (!isChosen) write(join(checkout.root, path), path, IGNORE_ALL);
}

export function saveSource(findings: ReceivedFinding[], context: EffectContext): void {
  const report = toSourceReport(findings, readIntake(context.run));
  if (report) save(report.path, writeReview(report), context);
}

export function saveResolution(resolution: Resolution, context: EffectContext): void {
  const intake = readIntake(context.run);
  const { fixReview, findings } = resolution;
  if (typeof fixReview !== 'string')
    save(intake.post_review.path, writeReview(toFixReport(fixReview, findings, intake)), context);
  save(intake.resolution.path, writeResolution(resolution, intake), context);
}

function save(path: string, text: string, { workspace, alongside }: EffectContext): void {
  write(absolutePath(workspace, path), path, text);
  alongside((draft) => draft.add({ type: 'output.rendered', digests: [wholeFileDigest(path, text)] }));
}

function write(file: string, shownPath: string, text: string): void {
  writeOrExplain(shownPath, () => saveFile(file, text), 'Mend that and run this again.');
}
