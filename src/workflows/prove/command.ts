import { caseFor, findCase, readCase, requireCase } from '../../cases/find-case.js';
import { canBlock } from '../../core/blocking.js';
import type { Case, Finding } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import type { ChangeSubject } from '../../core/subject.js';
import { counted, shellWord } from '../../core/text.js';
import type { Checkout } from '../../git/work-tree.js';
import { assertWritable } from '../../ledger/lock.js';
import { viewLedger } from '../../ledger/view.js';
import { listReproduced, rerunReproductions } from '../../proof/rerun.js';
import { DEFAULT_RUN_SECONDS } from '../../proof/run-command.js';
import { openRunner, type ReproductionRunner } from '../../proof/runner.js';
import { readSubject } from '../../subjects/kinds.js';
import { safeWorkTree } from '../../subjects/secrets.js';
import { openCheckout } from '../../subjects/select.js';
import { type Config, loadConfig } from '../../workspace/config.js';
import { withScratch } from '../../workspace/scratch.js';
import { openWorkspace, refuseIfNested, requireRepository, type Workspace } from '../../workspace/workspace.js';
import { isOutdated } from '../runner/driver.js';
import { isOwnRun } from '../runner/own-run.js';
import { endedResult, type StepResult } from '../runner/proceed.js';
import type { Roles } from '../runner/roles.js';
import { beginRun, resumeRun } from '../runner/run.js';
import { type RunOptions, resolveSettings } from '../runner/session.js';
import { approvalBy } from './effects/approval.js';
import { driver } from './effects/driver.js';
import { type OwnTests, proveWithOwnTests } from './effects/own-tests.js';
import { findNamed, type ProofReport, reportProofs } from './effects/report.js';
import { readCurrentChange } from './effects/revisions.js';
import { type AuthorView, buildTarget, inProvingOrder, needsReproduction } from './effects/targets.js';
import type { ProveInput, Request } from './flow/contract.js';

const DEFAULT_LIMIT = 10;
const FINDING_LABEL = /^F\d+$/i;

export interface ProveOptions extends Omit<RunOptions, 'checks'> {
  /** By default the case of the change that is checked out. */
  case?: string | undefined;
  /** By default every open defect. */
  findings?: string[] | undefined;
  /** The user's own test command, or a configured check, to use in place of a model's reproduction. */
  check?: string | undefined;
  /** With `check`, text that it must print without the fix. */
  failure?: string | undefined;
  /** Write the reproductions into the checkout. */
  keep?: boolean | undefined;
  /** How many findings to ask the author about. */
  limit?: number | undefined;
  /** A stranger wrote the change, as in a pull request. */
  untrusted?: boolean | undefined;
}

/** The report is there once `step.kind` is `done`. Before that, the step is a task for the host. */
export type ProveResult = StepResult & Partial<ProofReport>;

/** What one call works with. */
interface Proving {
  workspace: Workspace;
  checkout: Checkout;
  config: Config;
  kase: Case;
  current: ChangeSubject;
  request: Request;
  /** Opened on first use, since the user's own tests need no sandbox. */
  getRunner(): Promise<ReproductionRunner>;
}

/** Runs the case's reproductions on the code as it is now, and has the author write those that are missing. */
export function prove(options: ProveOptions = {}): Promise<ProveResult> {
  return withProving(options, async (proving) => {
    const { workspace, checkout, config, kase, current, request } = proving;
    const ownTests = readOwnTests(options, config, request);
    const chosen = request.named.length > 0 ? findNamed(kase, request.named) : kase.findings;
    const reproduced = listReproduced(kase, chosen);
    if (reproduced.length > 0) await rerunReproductions(workspace, await proving.getRunner(), reproduced, current);

    if (ownTests) {
      const findings = findNamed(readCase(viewLedger(workspace.store), kase), request.named);
      await proveWithOwnTests(workspace, checkout, { kase, findings, current }, ownTests);
      return report(proving);
    }
    // Proving a fix must not pay again for a finding on which the author gave up.
    const isDue = (finding: Finding): boolean =>
      needsReproduction(finding) && (reproduced.length === 0 || finding.notReproduced === null);
    const missing = chosen.filter(request.named.length > 0 ? ({ reproduction }) => !reproduction : isDue);
    return (await askAuthor(proving, missing, options)) ?? report(proving);
  });
}

/** After a round, which has rerun the kept reproductions: asks for one of each blocking finding that was never tried. */
export function proveNewFindings(options: ProveOptions): Promise<ProveResult | null> {
  return withProving(options, (proving) => {
    const isDue = (finding: Finding): boolean =>
      needsReproduction(finding) && finding.notReproduced === null && canBlock(finding, proving.config.policy.block_on);
    return askAuthor(proving, proving.kase.findings.filter(isDue), options);
  });
}

async function withProving<Result>(
  options: ProveOptions,
  work: (proving: Proving) => Promise<Result>,
): Promise<Result> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  assertWritable(requireRepository(workspace, 'proving a finding'));
  const config = await loadConfig(workspace);
  const { kase, names } = await chooseCase(workspace, options);
  const request = { named: findNamed(kase, names).map(({ label }) => label), keep: options.keep ?? false };
  const current = await readCurrentChange(workspace, kase);
  return withScratch(workspace, (scratch) => {
    const checkout = openCheckout(workspace, scratch, true);
    const approve = approvalBy(workspace, options.person);
    const getRunner = memoize(() => openRunner(workspace, checkout, { config, approve }));
    return work({ workspace, checkout, config, kase, current, request, getRunner });
  });
}

/** The case may be left out, so a first word such as `F2` is a finding unless a case has that name. */
async function chooseCase(workspace: Workspace, options: ProveOptions): Promise<{ kase: Case; names: string[] }> {
  const { case: first, findings = [] } = options;
  const view = viewLedger(workspace.store);
  if (first !== undefined && (findCase(view, first) || !FINDING_LABEL.test(first)))
    return { kase: requireCase(view, first), names: findings };
  const { subject } = await readSubject(workspace, view, {});
  const kase = readCase(view, caseFor(workspace, view, subject, {}));
  if (kase.events.length > 0) return { kase, names: first === undefined ? findings : [first, ...findings] };
  throw new GainsayError(
    'unknown-case',
    'This change has no findings yet. Run "gainsay review" first, or name a case.',
  );
}

function readOwnTests(
  { check, failure, namesOnly }: ProveOptions,
  config: Config,
  { named }: Request,
): OwnTests | null {
  if (check === undefined) {
    if (failure !== undefined) throw new GainsayError('usage', '--failure needs --check COMMAND.');
    return null;
  }
  if (check.trim() === '') throw new GainsayError('usage', '--check needs a command.');
  if (failure?.trim() === '') throw new GainsayError('usage', '--failure needs a text.');
  if (named.length === 0) throw new GainsayError('usage', 'Name the findings whose fix --check proves, such as F1.');
  const configured = new Map(Object.entries(config.checks ?? {})).get(check);
  if (namesOnly && configured === undefined)
    throw new GainsayError('not-configured', `"${check}" is not a check in the person's configuration.`);
  return { command: configured ?? check, failure, seconds: config.prove_timeout ?? DEFAULT_RUN_SECONDS };
}

/** Goes on with the unfinished run that was started in the same way, or starts one. Null if there is nothing to ask. */
async function askAuthor(proving: Proving, missing: Finding[], options: ProveOptions): Promise<ProveResult | null> {
  const { workspace, kase, current, request } = proving;
  const place = { workspace, label: kase.label };
  const run = kase.runs.at(-1);
  const isUnfinished = run !== undefined && !run.ending && isOwnRun(workspace.store, kase, run);
  if (isUnfinished && run.workflow === 'prove' && !isOutdated(driver, run)) {
    const { named, keep, rounds } = run.input as ProveInput;
    const isSame = String(named) === String(request.named) && keep === request.keep && rounds === kase.rounds.length;
    if (isSame) return resumeRun({ place, kase, run }, options);
  }
  if (missing.length === 0) return null;
  if (isUnfinished && run.workflow !== 'prove') {
    workspace.warn(
      `No reproduction was asked for, because a run of ${run.workflow} is unfinished. Run "gainsay next ${shellWord(kase.label)}".`,
    );
    return null;
  }
  // No model is paid for a reproduction that could not be run.
  await proving.getRunner();
  const resolved = await resolveSettings(workspace, options, null);
  const { author } = resolved.roles;
  const view = chooseAuthorView(proving, author, options.untrusted);
  const limit = options.limit ?? DEFAULT_LIMIT;
  if (missing.length > limit)
    workspace.warn(
      `This tries ${limit} of ${counted(missing.length, 'finding')}. Prove again for the others, or raise --limit.`,
    );
  const targets = inProvingOrder(missing)
    .slice(0, limit)
    .map((finding) => buildTarget(workspace, { kase, finding, current }, view));
  const input: ProveInput = { ...request, targets, rounds: kase.rounds.length, singly: !author };
  return beginRun(place, { target: kase, workflow: 'prove', input, resolved }, options);
}

/** A stranger's code could have an agent that is not confined put the user's files into a reproduction, which is published. */
function chooseAuthorView({ checkout, current }: Proving, author: Roles['author'], untrusted = false): AuthorView {
  if (!author) return { sees: 'work-tree', tree: safeWorkTree(checkout).tree };
  const { usesFiles, confined } = author.agent;
  // A commit that is not checked out may be anyone's.
  const isOwn = !untrusted && current.form !== 'commit';
  return { sees: usesFiles && (confined || isOwn) ? 'reviewed' : 'nothing' };
}

/** The same result as a run gives at its end, for a call that needed no model and so no run. */
async function report({ workspace, config, kase, request }: Proving): Promise<ProveResult> {
  return endedResult({ workspace, label: kase.label }, 'prove', await reportProofs(workspace, config, kase, request));
}
