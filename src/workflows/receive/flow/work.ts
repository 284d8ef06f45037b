import { assign, type Flow, type Task } from '../../steps/step.js';
import type { Discovery } from './answers.js';
import { act, type GitState, type Incident, render, type Seen } from './contract.js';
import { chainMaterial, describeClaim, material } from './material.js';
import { listOwnedFiles, type RuledFinding } from './model.js';
import type { Witnessed } from './proof.js';
import { agentName } from './verifiers.js';

/** How often a test or a fix is asked for, while the checks do not show what they should. */
export const ATTEMPTS = 3;

/** The coding stage, as it goes. */
export interface Work extends Witnessed {
  commands: string[];
  /** The files that the fixes may change. */
  owned: string[];
  state: GitState;
  /** Files that the checks themselves made, such as caches. They are nobody's change. */
  artefacts: Set<string>;
  coder: string | null;
  incident: Incident | null;
  discoveries: Discovery[];
  reviewReason: string | null;
}

export function newWork(state: GitState, actionable: RuledFinding[], commands: string[]): Work {
  return {
    commands,
    owned: listOwnedFiles(actionable),
    state,
    tests: new Map(),
    touched: new Set(),
    runs: [],
    artefacts: new Set(),
    coder: null,
    incident: null,
    discoveries: [],
    reviewReason: null,
  };
}

/** Lets the author write, with the index and HEAD compared before and after. */
export function* write<Result>(work: Work, task: Omit<Task<Result, Seen>, 'role' | 'access'>): Flow<Result> {
  yield* render('mark', null);
  const { result, actor } = yield* assign({ ...task, role: 'author', access: 'write' });
  work.coder = agentName(actor);
  const { state, changed, incident } = yield* act('inspect', {
    before: work.state,
    driven: work.coder !== null,
    owned: work.owned,
  });
  work.state = state;
  work.incident = incident;
  for (const path of changed) work.touched.add(path);
  return result;
}

/** Runs every check. One that rewrites files has not run on the tree that it leaves, so they get a second go. */
export function* runChecks(work: Work, texts: string[]): Flow<void> {
  for (let turn = 0; turn < 2; turn++) {
    const { state, runs, edited, created, altered } = yield* act('run-checks', {
      before: work.state,
      commands: work.commands,
      texts,
    });
    for (const path of created) work.artefacts.add(path);
    const rewritten = altered.filter((path) => !work.artefacts.has(path));
    for (const path of [...edited, ...rewritten]) work.touched.add(path);
    work.state = state;
    work.runs = rewritten.length > 0 ? runs : runs.map((run) => ({ ...run, tree: state.tree }));
    if (rewritten.length === 0) return;
  }
}

/** What an implementer is given: the actionable items alone, with their chains and their files. */
export function assignment(work: Work, batch: RuledFinding[], retry: boolean): { title: string; text: string }[] {
  const items = batch.map((finding) => {
    const { label, action, evidence, fix } = finding;
    const test = work.tests.get(label);
    const failing_tests = typeof test === 'object' ? test.files : null;
    return { ...describeClaim(finding), action, evidence, ...fix, command: null, failing_tests };
  });
  const outcomes = work.runs.map(({ command, exit_code, output_tail }) => ({ command, exit_code, output_tail }));
  return [
    ...material('Items', items),
    ...chainMaterial(batch),
    ...material('Checks that Gainsay will run', work.commands),
    ...material('Your last attempt was not enough. The checks gave', retry ? outcomes : []),
  ];
}
