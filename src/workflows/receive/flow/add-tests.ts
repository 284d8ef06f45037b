import type * as z from 'zod';
import type { Flow } from '../../steps/step.js';
import prompt from '../prompts/add-tests.md?raw';
import { testsAnswer } from './answers.js';
import type { Seen } from './contract.js';
import { batches } from './material.js';
import type { RuledFinding } from './model.js';
import { findFailure } from './proof.js';
import { everyFindingOnce, saysSomething } from './rules.js';
import { ATTEMPTS, assignment, runChecks, type Work, write } from './work.js';

const SHORTEST_FAILURE_TEXT = 8;

type Answer = z.infer<typeof testsAnswer>['tests'][number];

/** Has a test added for each defect, and sees it fail. A defect whose test will not fail is left out of `work.tests`. */
export function* addTests(defects: RuledFinding[], work: Work): Flow<void> {
  const start = work.state.tree;
  const texts = new Map<string, string>();
  let wanting = defects;
  for (let attempt = 0; attempt < ATTEMPTS && wanting.length > 0; attempt++) {
    for (const batch of batches(wanting)) {
      for (const { label } of batch) texts.delete(label);
      const { tests } = yield* write(work, {
        name: 'add-tests',
        title: 'Adding failing tests',
        prompt,
        material: assignment(work, batch, attempt > 0),
        schema: testsAnswer,
        check: ({ tests }, seen: Seen) => {
          const changed = seen.changedSince(start);
          const others = (test: Answer) => [
            ...texts.values(),
            ...tests.filter((one) => one !== test).map((one) => one.failure_text),
          ];
          return [
            ...everyFindingOnce(tests, batch),
            ...nothingFixedYet(defects, changed),
            ...tests.flatMap((test) => testViolations(test, batch, changed, others(test))),
          ];
        },
      });
      if (work.incident) return;
      for (const { item, failure_text, no_test_reason } of tests) {
        if (failure_text) texts.set(item, failure_text);
        if (no_test_reason) work.tests.set(item, no_test_reason);
      }
    }
    if (texts.size === 0) break;
    yield* runChecks(work, [...texts.values()]);
    wanting = defects.filter(({ label }) => {
      const text = texts.get(label);
      return text !== undefined && !findFailure(text, work.runs);
    });
  }
  for (const { label, fix } of defects) {
    const text = texts.get(label);
    const failed = text && findFailure(text, work.runs);
    const files = fix?.test_files.filter((path) => work.touched.has(path)) ?? [];
    if (failed) work.tests.set(label, { files, text, failed });
  }
  work.touched.clear();
}

function nothingFixedYet(defects: RuledFinding[], changed: string[]): string[] {
  const tests = new Set(defects.flatMap(({ fix }) => fix?.test_files ?? []));
  const code = new Set(defects.flatMap(({ fix }) => fix?.files ?? []));
  return changed
    .filter((path) => code.has(path) && !tests.has(path))
    .map((path) => `${path} has changed, but the tests must fail before any fix. Undo your edit to it for now.`);
}

function testViolations(
  test: Answer,
  batch: RuledFinding[],
  changed: string[],
  otherTexts: (string | null)[],
): string[] {
  const { item, failure_text: text, no_test_reason } = test;
  const fix = batch.find((finding) => finding.label === item)?.fix;
  if ((text === null) === (no_test_reason === null))
    return [`${item}: give either \`failure_text\` or \`no_test_reason\`.`];
  if (text === null || !fix) return saysSomething(item, { no_test_reason });
  const written = fix.test_files.filter((path) => changed.includes(path));
  return [
    written.length === 0 && 'none of its `test_files` has changed. Add the test, or give `no_test_reason`.',
    written.some((path) => fix.files.includes(path)) &&
      'its test shares a file with its fix, so it cannot be seen to stay unchanged. Give that as `no_test_reason`.',
    (text.trim().length < SHORTEST_FAILURE_TEXT || otherTexts.some((other) => other?.includes(text))) &&
      `\`failure_text\` must have at least ${SHORTEST_FAILURE_TEXT} characters, and belong to this item alone.`,
  ].flatMap((breach) => (breach ? `${item}: ${breach}` : []));
}
