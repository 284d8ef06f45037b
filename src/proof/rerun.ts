import { recordEvents } from '../cases/record.js';
import type { Case, Finding } from '../core/case.js';
import { errorMessage, hasCode } from '../core/errors.js';
import { inParallel } from '../core/in-parallel.js';
import type { KeptReproduction, Trial } from '../core/proof.js';
import { stillFails } from '../core/reproduction.js';
import type { ChangeSubject } from '../core/subject.js';
import { shellWord } from '../core/text.js';
import { openCheckout } from '../subjects/select.js';
import type { Config } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { openRunner, type ReproductionRunner } from './runner.js';
import { wasWrittenHere } from './written-here.js';

export interface Reproduced {
  kase: Case;
  finding: Finding;
  reproduction: KeptReproduction;
}

export function listReproduced(kase: Case, findings = kase.findings): Reproduced[] {
  return findings.flatMap((finding) =>
    finding.reproduction ? { kase, finding, reproduction: finding.reproduction } : [],
  );
}

/** Runs kept reproductions on a revision, with no model, and records each result that is news. */
export async function rerunReproductions(
  workspace: Workspace,
  runner: ReproductionRunner,
  reproduced: Reproduced[],
  { digest, new_tree: tree }: ChangeSubject,
): Promise<void> {
  await inParallel(reproduced, runner.atOnce, async ({ kase, finding, reproduction }) => {
    const name = `${finding.label}'s reproduction`;
    workspace.progress({ kind: 'started', name, task: 'running' });
    const trial = distrustIfUnsteady((await runner.run(reproduction, tree)).trial, reproduction);
    workspace.progress({ kind: 'finished', name, result: 'done', detail: RESULT_WORDS[trial.result] });

    const last = reproduction.trials.at(-1);
    const isRepeat =
      last?.digest === digest && last.run.tree === tree && last.result === trial.result && last.reason === trial.reason;
    if (isRepeat && !(trial.result === 'fails' && isAnsweredAway(finding, digest))) return;
    const ran = { finding: finding.id, reproduced: reproduction.id, digest, trial };
    await recordEvents(workspace, kase, { type: 'reproduction.ran', ...ran });
  });
}

/** Whether an answer has closed a finding whose reproduction fails. Another failing run opens it again. */
function isAnsweredAway(finding: Finding, digest: string): boolean {
  return finding.state !== 'open' && stillFails(finding, digest);
}

const RESULT_WORDS = { fails: 'it fails', passes: 'it passes', unclear: 'it shows nothing' };

/** Running a flaky test until it passes must not open the gate. */
function distrustIfUnsteady(trial: Trial, { trials }: KeptReproduction): Trial {
  const failedHere = trials.some(({ result, run }) => result === 'fails' && run.tree === trial.run.tree);
  if (trial.result !== 'passes' || !failedHere) return trial;
  const reason = 'It passed on the very code on which it had failed, so it is not steady.';
  return { ...trial, result: 'unclear', reason };
}

/**
 * The first stage of a round: reruns this clone's reproductions that have not yet passed or failed on the revision.
 * One that cannot be run stays as it was. Gives whether any ran.
 */
export async function rerunBeforeRound(
  workspace: Workspace,
  { cases, subject, config, scratch }: { cases: Case[]; subject: ChangeSubject; config: Config; scratch: string },
): Promise<boolean> {
  const due = cases
    .flatMap((kase) => listReproduced(kase))
    .filter(({ finding, reproduction: { trials } }) => {
      const last = trials.at(-1);
      const isKnown =
        last?.digest === subject.digest && last.run.tree === subject.new_tree && last.result !== 'unclear';
      return !isKnown || isAnsweredAway(finding, subject.digest);
    });
  const own = due.filter(({ reproduction }) => wasWrittenHere(workspace.store, reproduction));
  for (const { kase, finding } of due.filter((one) => !own.includes(one) && stillFails(one.finding, subject.digest))) {
    const command = `gainsay prove ${shellWord(kase.label)} ${finding.label}`;
    workspace.warn(`${finding.label}'s reproduction came from another clone, so it was not run. Run "${command}".`);
  }
  if (own.length === 0) return false;
  try {
    const runner = await openRunner(workspace, openCheckout(workspace, scratch, true), { config });
    await rerunReproductions(workspace, runner, own, subject);
    return true;
  } catch (error) {
    if (!hasCode(error, 'no-sandbox')) throw error;
    workspace.warn(`The reproductions were not rerun. ${errorMessage(error)}`);
    return false;
  }
}
