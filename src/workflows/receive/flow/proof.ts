import type { CheckRun, Proof } from '../../../core/proof.js';
import type { ObservedRun } from './contract.js';
import type { RuledFinding } from './model.js';

/** A test that Gainsay saw fail before the fix. */
interface FailingTest {
  files: string[];
  text: string;
  failed: CheckRun;
}

/** What Gainsay itself has seen of the work. */
export interface Witnessed {
  /** By item id: its failing test, or why it has none. */
  tests: Map<string, FailingTest | string>;
  /** Paths that have changed since the tests were seen to fail. */
  touched: Set<string>;
  /** The last time that the checks ran. */
  runs: ObservedRun[];
}

/** A failure counts for an item only if the check printed that item's own text, and ended by itself. */
export function findFailure(text: string, runs: ObservedRun[]): CheckRun | null {
  const run = runs.find(({ exit_code, printed }) => exit_code !== 0 && exit_code !== null && printed.includes(text));
  return run ? recorded(run) : null;
}

/** The proof of an implemented item on the final tree, or why there is none. */
export function findProof({ label }: RuledFinding, { tests, touched, runs }: Witnessed, tree: string): Proof | string {
  if (runs.length === 0) return 'No check was run. Name one with --check.';
  if (runs.some((run) => run.tree !== tree)) return 'The work tree changed during or after the last checks.';
  const failing = runs.find((run) => run.exit_code !== 0);
  if (failing) return `The check fails: ${failing.command}`;
  const test = tests.get(label) ?? 'It adds a test of behaviour that was already right.';
  const passed = runs.map(recorded);
  if (typeof test === 'string') return { kind: 'checked', reason: test, passed };
  const edited = test.files.filter((path) => touched.has(path));
  if (edited.length > 0) return `Its test was changed after it was seen to fail: ${edited.join(', ')}`;
  if (runs.some(({ printed }) => printed.includes(test.text))) {
    return {
      kind: 'checked',
      reason: "The text that was to show its test's failure is printed on success too.",
      passed,
    };
  }
  return { kind: 'proven', test_files: test.files, failed: test.failed, passed };
}

export function recorded({ printed: _, ...run }: ObservedRun): CheckRun {
  return run;
}
