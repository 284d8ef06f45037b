import { fenced, inline } from '../../../core/markdown.js';
import { counted } from '../../../core/text.js';
import { ownedFiles } from '../../../formats/report/items.js';
import type { Entry } from '../../../formats/report/model.js';
import { ask, type Flow, notice } from '../../steps/step.js';
import prompt from '../prompts/fix.md?raw';
import { addTests } from './add-tests.js';
import { fixAnswer } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { batches } from './material.js';
import { everyItemOnce, saysSomething } from './rules.js';
import { ATTEMPTS, assignment, runChecks, type Work, write } from './work.js';

/** A command that a model proposed runs only if a person approves it at a terminal. */
export function* approvedCommands(actionable: Entry[], intake: Intake, asked: number): Flow<string[]> {
  const approved = [...intake.checks];
  const proposed = new Set(intake.terminal ? actionable.flatMap(({ plan }) => plan?.command ?? []) : []);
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

/** Failing tests first, then the fixes, then the checks. Leaves each entry Implemented, Blocked or Not started. */
export function* implement(actionable: Entry[], work: Work): Flow<void> {
  const start = work.state.tree;
  const checked = work.commands.length > 0;
  const defects = checked ? actionable.filter(({ action }) => action === 'Fix required') : [];
  yield* notice(describePlan(actionable, work.commands));
  yield* addTests(defects, work);
  if (work.incident) return;
  const unreproduced = defects.filter(({ item }) => !work.tests.has(item.id));
  for (const entry of unreproduced) block(entry, 'Its test did not fail, so it was not fixed. Check the claim again.');

  const texts = [...work.tests.values()].flatMap((test) => (typeof test === 'string' ? [] : test.text));
  let wanting = actionable.filter((entry) => !unreproduced.includes(entry));
  for (let attempt = 0; attempt < ATTEMPTS && wanting.length > 0; attempt++) {
    const before = work.state.tree;
    for (const batch of batches(wanting)) {
      yield* fix(batch, work, start, attempt > 0);
      if (work.incident) return;
    }
    if (!checked || (attempt > 0 && work.state.tree === before)) return;
    yield* runChecks(work, texts);
    if (work.runs.every(({ exit_code }) => exit_code === 0)) return;
    wanting = wanting.filter(({ state }) => state === 'Implemented');
  }
}

function describePlan(actionable: Entry[], commands: string[]): string {
  return [
    `**Changing the code for ${counted(actionable.length, 'item')}.** Nothing will be staged.`,
    '',
    ...actionable.map(
      (entry) =>
        `- ${entry.item.id} ${inline(`${entry.plan?.expected} (${ownedFiles(entry).join(', ')})`)}\n  Risks: ${inline(entry.plan?.risks ?? '')}`,
    ),
    '',
    commands.length > 0
      ? `Gainsay will verify that with:\n\n${fenced(commands.join('\n'), 'sh')}`
      : 'No check is named, so the fixes cannot be verified. To name one, run `gainsay receive` again with `--check COMMAND` before anything is changed.',
  ].join('\n');
}

function* fix(batch: Entry[], work: Work, start: string, retry: boolean): Flow<void> {
  const { changes, discoveries, review_reason } = yield* write(work, {
    name: 'fix',
    title: 'Making the fixes',
    prompt,
    material: assignment(work, batch, retry),
    schema: fixAnswer,
    check: ({ changes }, seen: Seen) => {
      const changed = seen.changedSince(start);
      return [
        ...everyItemOnce(
          changes,
          batch.map(({ item }) => item),
        ),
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
    const entry = batch.find((one) => one.item.id === item) as Entry;
    if (done) Object.assign(entry, { state: 'Implemented', change: { files, summary } });
    else block(entry, summary);
  }
}

function changeIsReal({ item, files }: { item: string; files: string[] }, batch: Entry[], changed: string[]): string[] {
  const entry = batch.find((one) => one.item.id === item);
  const onlyTests = (path: string): boolean =>
    entry?.action === 'Fix required' && !!entry.plan?.test_files.includes(path) && !entry.plan.files.includes(path);
  return [
    ...(files.every(onlyTests) ? [`${item}: name the files that carry the change, or set \`done\` to false.`] : []),
    ...files.filter((path) => !changed.includes(path)).map((path) => `${item}: ${path} has not changed.`),
  ];
}

function block(entry: Entry, why: string): void {
  entry.state = 'Blocked';
  entry.change = null;
  entry.next = why;
}
