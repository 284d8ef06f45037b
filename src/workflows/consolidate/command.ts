import { statSync } from 'node:fs';
import { caseFor, readCase } from '../../cases/find-case.js';
import type { Case, Finding } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { findDecisionToFollow, summarizeFinding } from '../../core/finding.js';
import type { Run } from '../../core/run.js';
import { subjectPlace } from '../../core/subject.js';
import { counted, shellWord } from '../../core/text.js';
import { maskCredentials, maskData } from '../../credentials/mask.js';
import { readFindingsFile } from '../../formats/flywheel/findings.js';
import { isConclusive, translateFindings, translateOpenFindings } from '../../formats/flywheel/from-case.js';
import { FINDINGS_FILE } from '../../formats/flywheel/session.js';
import { viewLedger } from '../../ledger/view.js';
import { listNamedPaths } from '../../subjects/select.js';
import { ensureConfigLoaded } from '../../workspace/config.js';
import { absolutePath } from '../../workspace/files.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../../workspace/workspace.js';
import { isOutdated } from '../runner/driver.js';
import { isOwnRun } from '../runner/own-run.js';
import type { StepResult } from '../runner/proceed.js';
import { beginRun, resumeRun } from '../runner/run.js';
import type { RunOptions } from '../runner/session.js';
import { driver } from './effects/driver.js';
import { locateFiles, type PlanFiles, type UserFile } from './effects/find-files.js';
import { type Agenda, buildCaseAgenda, buildFileAgenda, withDecided } from './flow/agenda.js';
import { type ConsolidateInput, readInput } from './flow/contract.js';
import { earlierRefinement, isContinuedBy, isSameFiles, readLines, simplifyLine } from './flow/earlier-refinement.js';
import { FORMATS } from './flow/formats.js';

export interface ConsolidateOptions extends RunOptions {
  /** A Markdown plan, its folder, or a task spec. By default the spec of Flywheel's active session. */
  spec?: string | undefined;
  /** Several Markdown files that were reviewed as one subject. */
  files?: string[] | undefined;
  /** By default `review.findings.json` beside a task spec, or else the open findings of the plan's case. */
  findings?: string | undefined;
  /** The spec's case, if its review was given a name. */
  case?: string | undefined;
  /** Has a fresh reviewer check the changes against the user's words. */
  recheck?: boolean | undefined;
  /** Shows the changes and writes nothing. The next real run writes exactly those. */
  dryRun?: boolean | undefined;
}

/** Works a review into a plan, or goes on with the unfinished run that was started in the same way. */
export async function consolidate(options: ConsolidateOptions): Promise<StepResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  await ensureConfigLoaded(workspace);
  const view = viewLedger(workspace.store);
  const given = listNamedPaths({ file: options.spec, files: options.files });
  const located = locateFiles(workspace, view, given, options.findings);
  const { format, subject, session, findings } = located;
  const files = located.files.map(({ path, text }) => ({ path, text }));
  const shown = located.named.join(', ');
  const target = caseFor(workspace, view, subject, { case: options.case });
  const kase = readCase(view, target);
  if (kase.subject && subjectPlace(kase.subject) !== subjectPlace(subject))
    throw new GainsayError('usage', `Case ${kase.label} is not about ${subject.path}. Name another, or drop --case.`);
  const place = { workspace, label: kase.label };
  const agenda = maskData(buildAgenda(located, kase));
  const request = {
    format,
    path: subject.path,
    files,
    agenda,
    recheck: options.recheck ?? false,
    dry_run: options.dryRun ?? false,
  };

  const runs = kase.runs.filter((one) => one.workflow === 'consolidate' && isOwnRun(workspace.store, kase, one));
  const run = runs.at(-1);
  if (run && run === kase.runs.at(-1) && !run.ending) {
    const goesOn = isOutdated(driver, run) ? agenda === null : isContinuedBy(run, request);
    if (goesOn) return resumeRun({ place, kase, run }, options);
    if (agenda && !isSameFiles(readInput(run), request)) {
      workspace.warn(`${shown} has changed since the last run began. This one starts from it as it is now.`);
    }
  }
  if (!agenda) throw noFindingsError(located);
  if (!request.dry_run) for (const file of located.files) refuseIfReadOnly(workspace, file);
  // A plan that cannot be edited is refused here, before a run is recorded.
  FORMATS[format].open(files);
  if (findings) warnOfFindingsLeftOut(workspace, kase, agenda, findings);
  const input: ConsolidateInput = {
    ...request,
    agenda,
    name: session ?? shown,
    named: located.named,
    in_session: session !== null,
    findings_file: findings && { path: findings.path, text: maskCredentials(findings.text) },
    earlier: earlierRefinement(listCurrentRuns(runs, kase, agenda), request, (one) => isOutdated(driver, one)),
  };
  return beginRun(place, { target, workflow: 'consolidate', input }, options);
}

/** Null if no review is waiting. A review that did not happen must not pass for one that found nothing. */
function buildAgenda(plan: PlanFiles, kase: Case): Agenda | null {
  const { findings, subject } = plan;
  const open = translateOpenFindings(kase);
  const decided = translateFindings(kase, listUnrecordedDecisions(plan, kase));
  if (findings) return withDecided(buildFileAgenda(readFindingsFile(findings.text, findings.shown), open), decided);
  const round = kase.rounds.at(-1);
  const isClean = isConclusive(round) && round.subject.digest === subject.digest;
  return open.length + decided.length > 0 || isClean ? withDecided(buildCaseAgenda(open), decided) : null;
}

/** The findings that a person has decided, unless the plan records the decision or reviewers have seen it followed. */
function listUnrecordedDecisions(plan: PlanFiles, { findings }: Case): Finding[] {
  const lines = [...readLines(plan)];
  return findings.filter((finding) => {
    const decision = findDecisionToFollow(finding);
    if (!decision) return false;
    const opening = simplifyLine(`Decision: ${summarizeFinding(finding).title} → ${decision.text}`);
    return !lines.some((line) => line.startsWith(opening));
  });
}

/** A finding that a later round says still stands needs new work, whatever a run made of it before. */
function listCurrentRuns(runs: Run[], { events }: Case, { findings, questions }: Agenda): Run[] {
  if ([...findings, ...questions].every(({ finding }) => finding === null)) return runs;
  const since = events.slice(events.findLastIndex(({ type }) => type === 'round.closed') + 1);
  return runs.filter((run) => since.some(({ id }) => id === run.id));
}

function noFindingsError({ format, named, session }: PlanFiles): GainsayError {
  const review = `"gainsay review ${named.map(shellWord).join(' ')}"`;
  const beside = format === 'task-spec' ? `no ${FINDINGS_FILE} beside it, and ` : '';
  return new GainsayError(
    'no-findings',
    `No review of ${named.join(', ')} is waiting: it has ${beside}no open finding. ` +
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
