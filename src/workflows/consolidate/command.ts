import { statSync } from 'node:fs';
import { caseFor } from '../../cases/find-case.js';
import type { CaseTarget } from '../../cases/record.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { Run } from '../../core/run.js';
import type { DocumentSubject } from '../../core/subject.js';
import { subjectPlace } from '../../core/subject.js';
import { counted, shellWord } from '../../core/text.js';
import { maskCredentials, maskData } from '../../credentials/mask.js';
import { readFindingsFile } from '../../formats/flywheel/findings.js';
import { isConclusive, translateOpenFindings } from '../../formats/flywheel/from-case.js';
import { FINDINGS_FILE } from '../../formats/flywheel/session.js';
import { readSpec, requireDistinctIds } from '../../formats/flywheel/spec.js';
import { type LedgerView, viewLedger } from '../../ledger/view.js';
import { makeDocument } from '../../subjects/document/read-document.js';
import { absolutePath } from '../../workspace/files.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../../workspace/workspace.js';
import { isOutdated } from '../runner/drivers.js';
import type { StepResult } from '../runner/proceed.js';
import { beginRun, resumeRun } from '../runner/run.js';
import type { RunOptions } from '../runner/session.js';
import { loadSettings } from '../runner/settings.js';
import { driver } from './effects/driver.js';
import { locateFiles, type SpecFiles, type UserFile } from './effects/find-files.js';
import type { Agenda } from './flow/agenda.js';
import { buildCaseAgenda, buildFileAgenda } from './flow/agenda.js';
import type { ConsolidateInput, SavedFile } from './flow/contract.js';
import { earlierRefinement, isContinuedBy } from './flow/earlier-refinement.js';

export interface ConsolidateOptions extends RunOptions {
  /** By default the spec of Flywheel's active session. */
  spec?: string | undefined;
  /** By default `review.findings.json` beside the spec, or else the open findings of the spec's case. */
  findings?: string | undefined;
  /** The spec's case, if its review was given a name. */
  case?: string | undefined;
  /** Has a fresh reviewer check the changes against the user's words. */
  recheck?: boolean | undefined;
  /** Shows the changes and writes nothing. The next real run writes exactly those. */
  dryRun?: boolean | undefined;
}

/** Works a review into a task spec, or goes on with the unfinished run that was started in the same way. */
export async function consolidate(options: ConsolidateOptions): Promise<StepResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  const files = locateFiles(workspace, options);
  const { spec, session, findings } = files;
  requireDistinctIds(readSpec(spec.text, spec.shown), spec.shown);
  const { subject } = makeDocument(spec.path, spec.text);
  const target = chooseCase(workspace, viewLedger(workspace.store), subject, options.case);
  const kase = 'runs' in target ? target : null;
  const place = { workspace, label: kase?.label ?? target.slug };
  const agenda = maskData(buildAgenda(findings, kase, subject));
  const request = { spec: maskFile(spec), agenda, recheck: options.recheck ?? false, dry_run: options.dryRun ?? false };

  const runs =
    kase?.runs.filter(({ id, workflow }) => workflow === 'consolidate' && loadSettings(workspace.store, id)) ?? [];
  const run = runs.at(-1);
  if (kase && run && run === kase.runs.at(-1) && !run.ending) {
    const goesOn = isOutdated(driver, run) ? agenda === null : isContinuedBy(run, request);
    if (goesOn) return resumeRun({ place, kase, run }, options);
    if (agenda && (run.input as ConsolidateInput).spec.text !== request.spec.text) {
      workspace.warn(`${spec.shown} has changed since the last run began. This one starts from it as it is now.`);
    }
  }
  if (!agenda) throw noFindingsError(files);
  if (!request.dry_run) refuseIfReadOnly(workspace, spec);
  if (kase && findings) warnOfFindingsLeftOut(workspace, kase, agenda, findings);
  const input: ConsolidateInput = {
    ...request,
    agenda,
    name: session ?? spec.shown,
    in_session: session !== null,
    findings_file: findings && maskFile(findings),
    earlier: kase && earlierRefinement(listCurrentRuns(runs, kase, agenda), request, (one) => isOutdated(driver, one)),
  };
  return beginRun(place, { target, workflow: 'consolidate', input }, options);
}

/** As the ledger will hold it, so that it can be compared with an earlier run's. */
function maskFile({ path, text }: UserFile): SavedFile {
  return { path, text: maskCredentials(text) };
}

function chooseCase(
  workspace: Workspace,
  view: LedgerView,
  subject: DocumentSubject,
  name?: string,
): Case | CaseTarget {
  const target = caseFor(workspace, view, subject, { case: name }) as Case | CaseTarget;
  if (!('runs' in target)) return target;
  const own = target.subject;
  if (own === null || subjectPlace(own) === subjectPlace(subject)) return target;
  throw new GainsayError('usage', `Case ${target.label} is not about ${subject.path}. Name another, or drop --case.`);
}

/** Null if no review is waiting. A review that did not happen must not pass for one that found nothing. */
function buildAgenda(findings: UserFile | null, kase: Case | null, { digest }: DocumentSubject): Agenda | null {
  const open = kase ? translateOpenFindings(kase) : [];
  if (findings) return buildFileAgenda(readFindingsFile(findings.text, findings.shown), open);
  const round = kase?.rounds.at(-1);
  const isClean = isConclusive(round) && round.subject.digest === digest;
  return open.length > 0 || isClean ? buildCaseAgenda(open) : null;
}

/** A finding that a later round says still stands needs new work, whatever a run made of it before. */
function listCurrentRuns(runs: Run[], { events }: Case, { findings, questions }: Agenda): Run[] {
  if ([...findings, ...questions].every(({ finding }) => finding === null)) return runs;
  const since = events.slice(events.findLastIndex(({ type }) => type === 'round.closed') + 1);
  return runs.filter((run) => since.some(({ id }) => id === run.id));
}

function noFindingsError({ spec, session }: SpecFiles): GainsayError {
  const review = `"gainsay review ${shellWord(spec.shown)}"`;
  return new GainsayError(
    'no-findings',
    `No review of ${spec.shown} is waiting: it has no ${FINDINGS_FILE} beside it, and no open finding. ` +
      (session ? `Run plan-review first, or ${review}.` : `Run ${review} first, or give --findings FILE.`),
  );
}

function refuseIfReadOnly(workspace: Workspace, { path, shown }: UserFile): void {
  if ((statSync(absolutePath(workspace, path)).mode & 0o222) !== 0) return;
  throw new GainsayError('unwritable-file', `${shown} is read-only. Make it writable, or use --dry-run.`);
}

function warnOfFindingsLeftOut(workspace: Workspace, kase: Case, agenda: Agenda, { shown }: UserFile): void {
  const covered = new Set([...agenda.findings, ...agenda.questions].map(({ finding }) => finding));
  const left = kase.findings.filter(({ id, state }) => state === 'open' && !covered.has(id));
  if (left.length === 0) return;
  workspace.warn(
    `${shown} leaves out ${counted(left.length, 'open finding')} of case ${kase.label}. Consolidate again afterwards to take in the rest.`,
  );
}
