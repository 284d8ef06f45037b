import type { CheckRun } from '../../../core/proof.js';
import { isDismissed } from '../../../core/ruling.js';
import { shellWord } from '../../../core/text.js';
import type { Baseline, GitState, Incident, Intake } from './contract.js';
import type { ReceivedFinding, Risk, RuledFinding, Verification } from './model.js';

/* What goes back to the user besides the findings. */

export function leftByFixReview(findings: ReceivedFinding[]): Risk[] {
  return findings.map(({ label, title }) => ({
    id: label,
    risk: `The review of the fixes found: ${title}`,
    why: 'The review of the fixes is terminal.',
    next: 'Decide what to do about it.',
  }));
}

/** Also compares the run's start with its end, which catches what was done while no process watched, as after a kill. */
export function disturbedGitState(
  incident: Incident | null,
  restaged: string[],
  start: GitState,
  end: GitState,
): Risk[] {
  const id = 'Git state';
  const look = 'Check "git status" and "git log".';
  if (incident) {
    const next = incident.undone ? 'Look over the work, then receive the review again.' : look;
    return [{ id, risk: incident.what, why: "The index and HEAD are the user's, so the run stopped.", next }];
  }
  return [
    start.head !== end.head && `HEAD moved from ${start.head} to ${end.head} during the run.`,
    restaged.length > 0 && `What is staged changed during the run: ${[...new Set(restaged)].join(', ')}`,
  ].flatMap((risk) => (risk ? { id, risk, why: 'It is not known who did it.', next: look } : []));
}

export function unrelatedChanges(paths: string[]): Risk[] {
  if (paths.length === 0) return [];
  const risk = `Files that no fix owned were changed: ${paths.join(', ')}`;
  return [{ id: 'Unrelated changes', risk, why: 'No disposition covers them.', next: 'Review or undo them.' }];
}

/** An answer that an agent passed on is only the agent's word, so it settles no finding that needs a person. */
export function awaitingPerson(findings: RuledFinding[], intake: Intake): Risk[] {
  return findings
    .filter(({ needs_person, answer, verdict }) => needs_person && answer?.via === 'relayed' && isDismissed(verdict))
    .map(({ label }) => ({
      id: label,
      risk: 'It still needs a person.',
      why: 'An agent passed the answer on.',
      next: `In a terminal of your own, run: gainsay decide ${shellWord(intake.case)} ${label} "Your decision"`,
    }));
}

export function alreadyFailing(baselines: Baseline[], runs: CheckRun[]): Risk[] {
  return baselines
    .filter(
      ({ command, exit_code }) =>
        exit_code !== 0 && !runs.some((run) => run.command === command && run.exit_code === 0),
    )
    .map(({ command }) => ({
      id: 'Failing check',
      risk: `This failed before anything was changed: ${command}`,
      why: 'No finding is about that.',
      next: 'Mend it apart from this review.',
    }));
}

export function driftFromStaged(findings: RuledFinding[], { scope }: Intake): Risk[] {
  if (scope.kind !== 'staged diff' || !findings.some(({ change }) => change)) return [];
  return [
    {
      id: 'Scope drift',
      risk: 'The review covered what is staged, and the fixes are in the work tree only.',
      why: "The index is the user's.",
      next: 'Stage the fixes before you commit.',
    },
  ];
}

/** A discovery is returned to the user under a provisional id. It never becomes work. */
export function provisional(discoveries: Verification['discoveries']): Risk[] {
  const counts = new Map<string, number>();
  return discoveries.map(({ by, title, evidence }) => {
    counts.set(by, (counts.get(by) ?? 0) + 1);
    return {
      id: `${by}-N${counts.get(by)}`,
      risk: `${title}: ${evidence}`,
      why: 'It is not one of the findings of this review.',
      next: 'Decide whether it needs a review or a fix of its own.',
    };
  });
}
