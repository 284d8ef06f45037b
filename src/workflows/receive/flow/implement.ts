import { groupBy } from '../../../core/lists.js';
import { fenced, inline } from '../../../core/markdown.js';
import type { CheckRun } from '../../../core/proof.js';
import { counted } from '../../../core/text.js';
import { assign, type Flow, notice } from '../../steps/step.js';
import prompt from '../prompts/fix.md?raw';
import { type Discovery, fixAnswer } from './answers.js';
import { changeViolations, needsTest } from './change-rules.js';
import { act, type Baseline, type FixClaim, type GitState, type Incident, render, type Seen } from './contract.js';
import { batches, material, recapMaterial } from './material.js';
import { listOwnedFiles, type RuledFinding } from './model.js';
import { agentName } from './verifiers.js';

/** How often a change is asked for, while the checks do not prove it. */
const ATTEMPTS = 3;

/** The coding stage, as it goes. */
export interface Work {
  /** The commands that Gainsay may run, each with how it ended before anything was changed. */
  baselines: Baseline[];
  /** The files that the fixes may change. */
  owned: string[];
  state: GitState;
  /** How the checks last ended with the fixes, and the work tree that they ran on. */
  runs: CheckRun[];
  provenTree: string | null;
  /** What the last proof found wrong, for the next attempt. */
  setbacks: { finding: string; reason: string; failing_lines: string }[];
  coder: string | null;
  incident: Incident | null;
  discoveries: Discovery[];
  reviewReason: string | null;
}

export function newWork(state: GitState, actionable: RuledFinding[], baselines: Baseline[]): Work {
  const nothingYet = { runs: [], provenTree: null, setbacks: [], coder: null, incident: null, reviewReason: null };
  return { ...nothingYet, baselines, owned: listOwnedFiles(actionable), state, discoveries: [] };
}

/** Has the author write tests and fixes, and Gainsay prove them. What is not proven is asked for again. */
export function* implement(actionable: RuledFinding[], work: Work): Flow<void> {
  const start = work.state.tree;
  yield* notice(describePlan(actionable, work));
  let wanting = actionable;
  let lastProved = '';
  for (let attempt = 0; attempt < ATTEMPTS && wanting.length > 0; attempt++) {
    for (const batch of batches(wanting)) {
      yield* makeChanges(batch, actionable, work, start);
      if (work.incident) return;
    }
    const changed = actionable.filter(({ change }) => change);
    const fixes = changed.map(toFixClaim);
    const toProve = JSON.stringify([work.state.tree, fixes]);
    if (fixes.length === 0 || toProve === lastProved) return;
    lastProved = toProve;

    const { tree, runs, results } = yield* act('prove-fixes', { baselines: work.baselines, fixes });
    Object.assign(work, { runs, provenTree: tree, setbacks: [] });
    for (const [index, { proof, reason, failing_lines, may_retry }] of results.entries()) {
      const finding = changed[index] as RuledFinding;
      Object.assign(finding, { proof, next: reason });
      if (reason && may_retry) work.setbacks.push({ finding: finding.label, reason, failing_lines });
    }
    wanting = changed.filter(({ label }) => work.setbacks.some(({ finding }) => finding === label));
  }
}

function describePlan(actionable: RuledFinding[], { baselines }: Work): string {
  const describe = (finding: RuledFinding): string => {
    const { label, fix, isSmall } = finding;
    const change = inline(`${fix?.expected} (${listOwnedFiles([finding]).join(', ')})`);
    return `- ${label} ${change}${isSmall ? '' : `\n  Risks: ${inline(fix?.risks ?? '')}`}`;
  };
  return [
    `**Changing the code for ${counted(actionable.length, 'finding')}.** Nothing will be staged.`,
    actionable.map(describe).join('\n'),
    baselines.length > 0
      ? `Gainsay will verify that with:\n\n${fenced(baselines.map(({ command }) => command).join('\n'), 'sh')}`
      : 'No check is named, so only a fix with a reproduction can be verified. To name one, run `gainsay receive` again with `--check COMMAND` before anything is changed.',
  ].join('\n\n');
}

/** Lets the author write, with the index and HEAD compared before and after. It is given only what it is to change. */
function* makeChanges(batch: RuledFinding[], actionable: RuledFinding[], work: Work, start: string): Flow<void> {
  const hasChecks = work.baselines.length > 0;
  const duties = batch.map((finding) => {
    const { label, fix } = finding;
    const needs_test = (hasChecks && needsTest(finding)) || null;
    return { id: label, files: fix?.files, test_files: fix?.test_files, needs_test };
  });
  const checks = work.baselines.map(({ command, exit_code }) =>
    exit_code === 0 ? command : { command, failed_before: true },
  );
  const setbacks = work.setbacks.filter(({ finding }) => batch.some(({ label }) => label === finding));
  yield* render('mark', null);
  const { result, actor } = yield* assign({
    name: 'fix',
    title: 'Making the fixes, with their tests',
    role: 'author',
    access: 'write',
    recurs: true,
    prompt,
    material: [
      ...recapMaterial(batch),
      ...material('To change', duties),
      ...material('Checks', checks),
      ...material('Your last attempt is not proven. Mend it and answer again', groupSetbacks(setbacks)),
    ],
    schema: fixAnswer,
    check: ({ changes }, seen: Seen) =>
      changeViolations(changes, { batch, actionable, hasChecks }, seen.changedSince(start)),
  });
  work.coder = agentName(actor);
  Object.assign(work, yield* act('inspect', { before: work.state, driven: work.coder !== null, owned: work.owned }));
  work.discoveries.push(...result.discoveries);
  work.reviewReason ??= result.review_reason;
  for (const change of result.changes) {
    const finding = batch.find(({ label }) => label === change.finding) as RuledFinding;
    if (change.done) Object.assign(finding, { implementation: 'Implemented', change });
    else Object.assign(finding, { implementation: 'Blocked', change: null, proof: null, next: change.summary });
  }
}

/** One failing check holds up every finding, and its lines are shown once. */
function groupSetbacks(setbacks: Work['setbacks']): unknown[] {
  return [...groupBy(setbacks, ({ reason, failing_lines }) => `${reason}\n${failing_lines}`).values()].map((group) => ({
    findings: group.map(({ finding }) => finding),
    reason: group[0]?.reason,
    failing_lines: group[0]?.failing_lines || null,
  }));
}

function toFixClaim({ id, action, isSmall, fix, change }: RuledFinding): FixClaim {
  const usual =
    action === 'Test required'
      ? 'It adds a test of behaviour that was already right.'
      : isSmall && 'It changes no behaviour.';
  return {
    finding: id,
    failure_text: action === 'Test required' ? null : (change?.failure_text ?? null),
    no_test_reason: change?.no_test_reason ?? (usual || 'It has no test.'),
    // A test that shares a file with its fix cannot be run without that fix.
    test_files: fix?.test_files.filter((path) => !fix.files.includes(path)) ?? [],
  };
}
