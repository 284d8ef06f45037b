import type * as z from 'zod';
import type { Entry } from '../../../formats/report/model.js';
import type { Flow } from '../../steps/step.js';
import prompt from '../prompts/add-tests.md?raw';
import { testsAnswer } from './answers.js';
import type { Seen } from './contract.js';
import { batches } from './material.js';
import { findFailure } from './proof.js';
import { everyItemOnce, saysSomething } from './rules.js';
import { ATTEMPTS, assignment, runChecks, type Work, write } from './work.js';

const SHORTEST_FAILURE_TEXT = 8;

type Answer = z.infer<typeof testsAnswer>['tests'][number];

/** Has a test added for each defect, and sees it fail. A defect whose test will not fail is left out of `work.tests`. */
export function* addTests(defects: Entry[], work: Work): Flow<void> {
  const start = work.state.tree;
  const texts = new Map<string, string>();
  let wanting = defects;
  for (let attempt = 0; attempt < ATTEMPTS && wanting.length > 0; attempt++) {
    for (const batch of batches(wanting)) {
      for (const { item } of batch) texts.delete(item.id);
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
            ...everyItemOnce(
              tests,
              batch.map(({ item }) => item),
            ),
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
    wanting = defects.filter(({ item }) => {
      const text = texts.get(item.id);
      return text !== undefined && !findFailure(text, work.runs);
    });
  }
  for (const { item, plan } of defects) {
    const text = texts.get(item.id);
    const failed = text && findFailure(text, work.runs);
    const files = plan?.test_files.filter((path) => work.touched.has(path)) ?? [];
    if (failed) work.tests.set(item.id, { files, text, failed });
  }
  work.touched.clear();
}

function nothingFixedYet(defects: Entry[], changed: string[]): string[] {
  const tests = new Set(defects.flatMap(({ plan }) => plan?.test_files ?? []));
  const code = new Set(defects.flatMap(({ plan }) => plan?.files ?? []));
  return changed
    .filter((path) => code.has(path) && !tests.has(path))
    .map((path) => `${path} has changed, but the tests must fail before any fix. Undo your edit to it for now.`);
}

function testViolations(test: Answer, batch: Entry[], changed: string[], otherTexts: (string | null)[]): string[] {
  const { item, failure_text: text, no_test_reason } = test;
  const plan = batch.find((entry) => entry.item.id === item)?.plan;
  if ((text === null) === (no_test_reason === null))
    return [`${item}: give either \`failure_text\` or \`no_test_reason\`.`];
  if (text === null || !plan) return saysSomething(item, { no_test_reason });
  const written = plan.test_files.filter((path) => changed.includes(path));
  return [
    written.length === 0 && 'none of its `test_files` has changed. Add the test, or give `no_test_reason`.',
    written.some((path) => plan.files.includes(path)) &&
      'its test shares a file with its fix, so it cannot be seen to stay unchanged. Give that as `no_test_reason`.',
    (text.trim().length < SHORTEST_FAILURE_TEXT || otherTexts.some((other) => other?.includes(text))) &&
      `\`failure_text\` must have at least ${SHORTEST_FAILURE_TEXT} characters, and belong to this item alone.`,
  ].flatMap((breach) => (breach ? `${item}: ${breach}` : []));
}
