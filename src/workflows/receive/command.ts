import { findCase, readCase } from '../../cases/find-case.js';
import type { CaseTarget } from '../../cases/record.js';
import { type Case, newCaseName } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { nextFindingNumber } from '../../core/finding.js';
import { hasStep, type Run } from '../../core/run.js';
import { oneLine, shortened } from '../../core/text.js';
import { maskCredentials } from '../../credentials/mask.js';
import type { Checkout } from '../../git/work-tree.js';
import { viewLedger } from '../../ledger/view.js';
import { openCheckout } from '../../subjects/select.js';
import { ensureConfigLoaded } from '../../workspace/config.js';
import { withScratch } from '../../workspace/scratch.js';
import { openWorkspace, refuseIfNested, requireRepository, type Workspace } from '../../workspace/workspace.js';
import { isOutdated } from '../runner/driver.js';
import { isOwnRun } from '../runner/own-run.js';
import type { StepResult } from '../runner/proceed.js';
import { beginRun, resumeRun } from '../runner/run.js';
import { type RunOptions, resolveSettings } from '../runner/session.js';
import { abandonRun, wasAbandoned } from './abandon.js';
import { findBranchCase, labelFor } from './effects/branch-case.js';
import { differences, readGitState } from './effects/checkout-state.js';
import { driver } from './effects/driver.js';
import { makeIds } from './effects/findings.js';
import { buildIntake } from './effects/intake.js';
import { listReferences } from './effects/references.js';
import { ignoreReports } from './effects/save-reports.js';
import { knownAbout, type Received } from './effects/sources/received.js';
import { findReview } from './effects/sources/sources.js';
import { reportPaths } from './effects/stored-intake.js';
import type { Intake } from './flow/contract.js';

export interface ReceiveOptions extends RunOptions {
  /** A file or a case. By default the latest case of the branch that is checked out. */
  source?: string | undefined;
  /** The case that the findings of a file join. By default the branch's own. */
  case?: string | undefined;
  /** False stops after the rulings. */
  fix?: boolean | undefined;
  /** The explicit request to receive a generation 1 review. */
  parentResolution?: string | undefined;
  /** Ends the unfinished run of `source`, `case` or the branch's case, and receives nothing. */
  abandon?: boolean | undefined;
}

/** Receives a review, or goes on with the unfinished run that was started in the same way. */
export async function receive(options: ReceiveOptions): Promise<StepResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  await ensureConfigLoaded(workspace);
  const view = viewLedger(requireRepository(workspace, 'receiving a review'));
  if (options.abandon) {
    const named = options.case ?? (options.source && findCase(view, options.source)?.label);
    return abandonRun(workspace, named ?? labelFor(await findBranchCase(workspace)), options);
  }
  const received = findReview(workspace, view, options);
  if (options.parentResolution !== undefined && !received.report?.parent) {
    throw new GainsayError('usage', `${received.name} is not a generation 1 report. Drop --parent-resolution.`);
  }
  return receiveReview(workspace, received, options);
}

export async function receiveReview(
  workspace: Workspace,
  received: Received,
  options: ReceiveOptions,
): Promise<StepResult> {
  const { store } = workspace;
  const target = await chooseCase(workspace, received, options.case);
  const kase = readCase(viewLedger(store), target);
  const place = { workspace, label: kase.label };

  return withScratch(workspace, async (scratch) => {
    const checkout = openCheckout(workspace, scratch, true);
    const run = kase.runs.at(-1);
    const isOurs = run?.workflow === 'receive' && isOwnRun(store, kase, run);
    const resolved = await resolveSettings(workspace, options, null);
    const checks = resolveChecks(options.checks ?? (received.untrusted ? [] : undefined), resolved.config.checks ?? {});
    if (run && isOurs && !wasAbandoned(run) && !isOutdated(driver, run)) {
      const obstacle = obstacleTo(checkout, run, received, { ...options, checks: options.checks && checks });
      const isOver = run.ending !== null;
      // With nothing left to receive, a new run would only report the last one's own fixes as drift.
      const isSpent = received.kase !== undefined && received.findings.length === 0;
      if (!obstacle && (!isOver || isSpent)) return resumeRun({ place, kase, run }, options);
      if (!isOver) workspace.warn(`This starts over. The unfinished run is set aside, because ${obstacle}.`);
    }
    ignoreReports(checkout);
    const input = buildIntake(checkout, readGitState(checkout, []), withWhatIsKnown(received, kase), {
      case: place.label,
      next_number: nextFindingNumber(kase),
      fix: options.fix ?? true,
      checks,
      terminal: options.person?.via === 'terminal',
      independent: resolved.roles.independent !== null,
      references: listReferences(workspace, kase, received.references ?? []),
    });
    const needsCheck =
      input.notes !== null || input.incoming.some(({ reproduction, remedy }) => !reproduction && !remedy);
    if (input.fix && !input.terminal && checks.length === 0 && needsCheck)
      workspace.warn('No check is named, so no fix can be verified. To name one, start again now with --check.');
    return beginRun(place, { target, workflow: 'receive', input, resolved }, options);
  });
}

/** A review joins the case that it came from, or the one that is named, or else the branch's own. */
async function chooseCase(workspace: Workspace, received: Received, named: string | undefined): Promise<CaseTarget> {
  const view = viewLedger(workspace.store);
  const own = received.kase === undefined ? null : findCase(view, received.kase);
  const chosen = named === undefined ? null : findCase(view, named);
  if (own && named !== undefined && own.id !== chosen?.id) {
    throw new GainsayError('usage', `${received.name} belongs to case ${own.label}. Drop --case.`);
  }
  return (
    own ?? chosen ?? (named === undefined ? findBranchCase(workspace) : { ...newCaseName(named, null), place: null })
  );
}

function withWhatIsKnown(received: Received, kase: Case): Received {
  const ids = makeIds(received.findings);
  const findings = received.findings.map((finding, index) => {
    const known = kase.findings.find(({ id }) => id === ids[index]);
    return known ? { ...finding, ...knownAbout(known) } : finding;
  });
  return { ...received, findings };
}

/** Each check is a command or a configured name. With none given, every configured check runs. */
function resolveChecks(given: string[] | undefined, configured: Record<string, string>): string[] {
  if (given?.some((check) => check.trim() === '')) throw new GainsayError('usage', '--check needs a command.');
  const named = new Map(Object.entries(configured));
  return [...new Set(given?.map((check) => named.get(check) ?? check) ?? named.values())];
}

/** What keeps a run from being taken up by this command, or null. */
function obstacleTo(checkout: Checkout, run: Run, received: Received, options: ReceiveOptions): string | null {
  const intake = run.input as Intake;
  const { fix = intake.fix, checks = intake.checks } = options;
  if (received.identity !== intake.identity) return 'it received another review';
  if (fix !== intake.fix) return `it was started ${intake.fix ? 'without' : 'with'} --no-fix`;
  if (maskCredentials(checks.join('\0')) !== intake.checks.join('\0')) return 'it was started with other checks';
  if (hasStep(run, 'answer-findings')) return null;
  const changed = differences(checkout, intake.start, readGitState(checkout, reportPaths(intake)));
  return changed.length > 0 ? `this has changed since: ${shortened(oneLine(changed.join(', ')), 200)}` : null;
}
