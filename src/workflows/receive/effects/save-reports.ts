import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, GainsayError } from '../../../core/errors.js';
import { writeReview } from '../../../formats/report/write/review.js';
import { replaceFile } from '../../../ledger/whole-file.js';
import { wholeFileDigest } from '../../../subjects/own-output.js';
import { absolutePath } from '../../../workspace/files.js';
import type { EffectContext } from '../../runner/driver.js';
import type { ReceivedFinding, Resolution } from '../flow/model.js';
import { writeResolution } from '../reports/resolution.js';
import { toFixReport, toSourceReport } from '../reports/reviews.js';
import { readIntake } from './stored-intake.js';

export function saveSource(findings: ReceivedFinding[], context: EffectContext): null {
  const report = toSourceReport(findings, readIntake(context.run));
  return report && save(report.path, writeReview(report), context);
}

export function saveResolution(resolution: Resolution, context: EffectContext): null {
  const intake = readIntake(context.run);
  const { fixReview, findings } = resolution;
  if (typeof fixReview !== 'string')
    save(intake.post_review.path, writeReview(toFixReport(fixReview, findings, intake)), context);
  return save(intake.resolution.path, writeResolution(resolution, intake), context);
}

function save(path: string, text: string, { workspace, alongside }: EffectContext): null {
  try {
    mkdirSync(dirname(absolutePath(workspace, path)), { recursive: true });
    replaceFile(absolutePath(workspace, path), text);
  } catch (error) {
    throw new GainsayError(
      'unwritable-file',
      `${path} cannot be written: ${errorMessage(error)}. Mend that and run this again.`,
    );
  }
  alongside((draft) => draft.add({ type: 'output.rendered', digests: [wholeFileDigest(path, text)] }));
  return null;
}
