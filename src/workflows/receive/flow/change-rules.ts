import type { Change } from './answers.js';
import type { RuledFinding } from './model.js';
import { everyFindingOnce, saysSomething } from './rules.js';

const SHORTEST_FAILURE_TEXT = 8;

/** A defect needs a test that fails without its fix, unless it has a reproduction already. */
export function needsTest({ action, isSmall, reproduction }: RuledFinding): boolean {
  return action === 'Fix required' && !isSmall && !reproduction;
}

/** `changed` are the paths that differ from the start of the run. */
export function changeViolations(
  changes: Change[],
  { batch, actionable, hasChecks }: { batch: RuledFinding[]; actionable: RuledFinding[]; hasChecks: boolean },
  changed: string[],
): string[] {
  const all = [...changes, ...actionable.flatMap((one) => (batch.includes(one) ? [] : (one.change ?? [])))];
  return [
    ...everyFindingOnce(changes, batch),
    ...changes.flatMap((change) => {
      const { finding: label, done, summary, no_test_reason } = change;
      const finding = batch.find((one) => one.label === label);
      const breaches =
        finding && done
          ? [...changeIsReal(change, finding, changed), hasChecks && testIsNamed(change, finding, all)]
          : [];
      return [
        ...saysSomething(label, { summary, no_test_reason }),
        ...breaches.flatMap((breach) => (breach ? `${label}: ${breach}` : [])),
      ];
    }),
  ];
}

function changeIsReal({ files }: Change, { action, fix }: RuledFinding, changed: string[]): (string | false)[] {
  const isOnlyTest = (path: string): boolean =>
    action === 'Fix required' && !!fix?.test_files.includes(path) && !fix.files.includes(path);
  return [
    files.every(isOnlyTest) && 'name the files that carry the change, or set `done` to false.',
    ...files.filter((path) => !changed.includes(path)).map((path) => `${path} has not changed.`),
  ];
}

function testIsNamed(change: Change, finding: RuledFinding, all: Change[]): string | false {
  const { failure_text: text, no_test_reason } = change;
  if (needsTest(finding) && (text === null) === (no_test_reason === null))
    return 'give either `failure_text` or `no_test_reason`.';
  if (text === null) return false;
  const isShared = all.some((other) => other !== change && other.failure_text?.includes(text));
  return (
    (text.trim().length < SHORTEST_FAILURE_TEXT || isShared) &&
    `\`failure_text\` must have at least ${SHORTEST_FAILURE_TEXT} characters, and belong to this finding alone.`
  );
}
