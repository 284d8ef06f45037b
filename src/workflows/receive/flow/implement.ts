import { fenced, inline } from '../../../core/markdown.js';
import { counted } from '../../../core/text.js';
import { ask, type Flow, notice } from '../../steps/step.js';
import prompt from '../prompts/fix.md?raw';
import { addTests } from './add-tests.js';
import { fixAnswer } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { batches } from './material.js';
import { listOwnedFiles, type RuledFinding } from './model.js';
import { everyFindingOnce, saysSomething } from './rules.js';
import { ATTEMPTS, assignment, runChecks, type Work, write } from './work.js';

/** A command that a model proposed runs only if a person approves it at a terminal. */
export function* approvedCommands(actionable: RuledFinding[], intake: Intake, asked: number): Flow<string[]> {
  const approved = [...intake.checks];
  const proposed = new Set(intake.terminal ? actionable.flatMap(({ fix }) => fix?.command ?? []) : []);
  for (const [index, command] of [...proposed].filter((one) => !approved.includes(one)).entries()) {
    const { option, via } = yield* ask('approve-command', {
      number: asked + index + 1,
      title: 'May Gainsay run this command to verify the fixes?',
      context: `The author proposes it. It would run in your repository, with your rights.\n\n${fenced(command, 'sh')}`,
      options: [
        { id: 'skip', text: 'Do not run it' },
        { id: 'run', text: 'Run it' },
      ],
      other: 'do not run it',
    });
    if (option === 'run' && via === 'terminal') approved.push(command);
  }
  return approved;
}

/** Failing tests first, then the fixes, then the checks. Leaves each finding Implemented, Blocked or Not started. */
export function* implement(actionable: RuledFinding[], work: Work): Flow<void> {
  const start = work.state.tree;
  const checked = work.commands.length > 0;
  const defects = checked ? actionable.filter(({ action }) => action === 'Fix required') : [];
  yield* notice(describePlan(actionable, work.commands));
  yield* addTests(defects, work);
  if (work.incident) return;
  const unreproduced = defects.filter(({ label }) => !work.tests.has(label));
  for (const finding of unreproduced)
    block(finding, 'Its test did not fail, so it was not fixed. Check the claim again.');

  const texts = [...work.tests.values()].flatMap((test) => (typeof test === 'string' ? [] : test.text));
  let wanting = actionable.filter((finding) => !unreproduced.includes(finding));
  for (let attempt = 0; attempt < ATTEMPTS && wanting.length > 0; attempt++) {
    const before = work.state.tree;
    for (const batch of batches(wanting)) {
      yield* makeFixes(batch, work, start, attempt > 0);
      if (work.incident) return;
    }
    if (!checked || (attempt > 0 && work.state.tree === before)) return;
    yield* runChecks(work, texts);
    if (work.runs.every(({ exit_code }) => exit_code === 0)) return;
    wanting = wanting.filter(({ implementation }) => implementation === 'Implemented');
  }
}

function describePlan(actionable: RuledFinding[], commands: string[]): string {
  return [
    `**Changing the code for ${counted(actionable.length, 'item')}.** Nothing will be staged.`,
    '',
    ...actionable.map(
      (finding) =>
        `- ${finding.label} ${inline(`${finding.fix?.expected} (${listOwnedFiles([finding]).join(', ')})`)}\n  Risks: ${inline(finding.fix?.risks ?? '')}`,
    ),
    '',
    commands.length > 0
      ? `Gainsay will verify that with:\n\n${fenced(commands.join('\n'), 'sh')}`
      : 'No check is named, so the fixes cannot be verified. To name one, run `gainsay receive` again with `--check COMMAND` before anything is changed.',
  ].join('\n');
}

function* makeFixes(batch: RuledFinding[], work: Work, start: string, retry: boolean): Flow<void> {
  const { changes, discoveries, review_reason } = yield* write(work, {
    name: 'fix',
    title: 'Making the fixes',
    prompt,
    material: assignment(work, batch, retry),
    schema: fixAnswer,
    check: ({ changes }, seen: Seen) => {
      const changed = seen.changedSince(start);
      return [
        ...everyFindingOnce(changes, batch),
        ...changes.flatMap((change) => [
          ...saysSomething(change.item, { summary: change.summary }),
          ...(change.done ? changeIsReal(change, batch, changed) : []),
        ]),
      ];
    },
  });
  work.discoveries.push(...discoveries);
  work.reviewReason ??= review_reason;
  for (const { item, done, files, summary } of changes) {
    const finding = batch.find((one) => one.label === item) as RuledFinding;
    if (done) Object.assign(finding, { implementation: 'Implemented', change: { files, summary } });
    else block(finding, summary);
  }
}

function changeIsReal(
  { item, files }: { item: string; files: string[] },
  batch: RuledFinding[],
  changed: string[],
): string[] {
  const finding = batch.find((one) => one.label === item);
  const onlyTests = (path: string): boolean =>
    finding?.action === 'Fix required' && !!finding.fix?.test_files.includes(path) && !finding.fix.files.includes(path);
  return [
    ...(files.every(onlyTests) ? [`${item}: name the files that carry the change, or set \`done\` to false.`] : []),
    ...files.filter((path) => !changed.includes(path)).map((path) => `${item}: ${path} has not changed.`),
  ];
}

function block(finding: RuledFinding, why: string): void {
  finding.implementation = 'Blocked';
  finding.change = null;
  finding.next = why;
}
