import { shortened } from '../core/text.js';

/* Exit codes mislead, so these rules read what a command printed. They do no I/O. */

const LINES_SHOWN = 12;
const LINES_BEFORE = 2;
const LINE_LENGTH = 200;
const FAILURES_KEPT = 500;
/** Longer lines are cut before any pattern sees them. */
const LONGEST_READ = 2000;

/** Node, Python and compilers put this under a line of source that they quote. */
const CARETS = /^[\s|]*[~^]*\^[~^]*$/;
/** What test runners put before a line of source that they quote, such as `> 12 |`. */
const GUTTER = /^[>❯]?\s*(?:\d+\s*[|│])?\s*/;
/** The name of a test that starts or passes. */
const HARMLESS_TITLE =
  /^(?:ok \d+ |# Subtest: |[✔✓√▶] |=== RUN |--- PASS|PASS )|(?: \.\.\. ok| PASSED(?: +\[.{4}\])?)$/;
const FAILING_TEST = /^(?:not ok \d|[✖✗×●] |FAIL|--- FAIL|E {3}|\d+\) )|panicked at/;
const ERROR = /(?:Error|Exception)\b|^error\b|\bfail(?:ed|s|ure)\b/i;
/** What follows a failure's message: quoted source, a rule across the page, or Rust's advice. */
const AFTER_MESSAGE = /^>?\s*\d+\s*[|│]|^[-=⎯─]{5}|^note: run with /;
/** Stack frames, and the bookkeeping of Node's test runner. */
const NOISE =
  /^(?:at .*[\d)>{]$|[\w.<> ]+ \(\S+:\d+:\d+\)$|expected: true,?$|actual: false,?$|Node\.js v\d|TAP version|# Subtest: |1\.\.\d+$|[#ℹ] \w+ [\d.]+$|(?:duration_ms|type|location|failureType|code|name|operator|stack|generatedMessage|diff): |(?:---|\.\.\.|[{}]|error: \|-)$)|\bnode:(?:internal|assert|async_hooks)\b|^throw \w+(?: \w+\(\w+\))?;$/;

const TOTALS = /\b\d{1,9} failed\b/;
const NO_TEST_RAN =
  /^[#ℹ] pass 0$|^0 passing\b|^Ran 0 tests\b|\bno tests (?:to run|ran)\b|^No test(?:s| files) found|^Tests:? +\d+ skipped(?: \(\d+\)|, \d+ total)$|^test result: ok\. 0 passed/i;
const SOME_TEST_RAN = /^[#ℹ] pass [1-9]|\b[1-9]\d{0,8} pass(?:ed|ing)\b|^ok\s+\S+\s+[\d.]+s$|^--- PASS/;
const COULD_NOT_START =
  /Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|does not provide an export named|ModuleNotFoundError|ImportError|Missing script|^Could not find '|can't open file|: (?:command )?not found$|\[build failed\]|could not compile/;

function splitLines(output: string): string[] {
  return output.split('\n').map((line) => line.slice(0, LONGEST_READ).trimEnd());
}

/**
 * The first line at which the output reports `failure`, or -1. An error of any kind makes Node and most test runners
 * quote the source around it, so a line that only repeats one of `sources` does not count.
 */
export function findFailure(output: string, failure: string, sources: string[] = []): number {
  const [wanted = '', ...rest] = failure.trim().split(/\s*\n\s*/);
  if (wanted === '' || !rest.every((line) => output.includes(line))) return -1;
  const written = sources.flatMap((source) => source.split('\n')).filter((line) => line.includes(wanted));
  const lines = output.split('\n');
  return lines.findIndex((whole, index) => {
    if (!whole.includes(wanted)) return false;
    const line = whole.slice(0, LONGEST_READ).trim();
    const isUnderlined = CARETS.test((lines[index + 1] ?? '').slice(0, LINE_LENGTH).trim());
    return !isUnderlined && !HARMLESS_TITLE.test(line) && !written.some((source) => quotes(line, source, wanted));
  });
}

/** Whether a line of output is a piece of `source`, and not what running it prints. */
function quotes(line: string, source: string, wanted: string): boolean {
  const code = line.replace(GUTTER, '').replace(/(?:…|\.\.\.)$/, '');
  if (!source.includes(code) || code === wanted) return false;
  const opensString = /[(,=]\s?[a-z]?['"`]/.test(code.slice(0, Math.max(0, code.indexOf(wanted))));
  return opensString || code === source.trim() || /^[>❯]?\s*\d+\s*[|│]/.test(line);
}

/** The few lines that show why a command failed: those from line `at`, or else from the first sign of a failure. */
export function failingLines(output: string, at = -1): string {
  const lines = splitLines(output);
  const isUseful = (line: string, index: number): boolean =>
    index === at ||
    (line !== '' &&
      !NOISE.test(line.trim()) &&
      ![line, lines[index + 1] ?? ''].some((one) => CARETS.test(one.slice(0, LINE_LENGTH).trim())));
  const useful = lines.map((line, index) => ({ line, index })).filter(({ line, index }) => isUseful(line, index));
  const first = (pattern: RegExp): number => useful.findIndex(({ line }) => pattern.test(line.trim()));
  const found = [useful.findIndex(({ index }) => index === at), first(FAILING_TEST), first(ERROR)].find((n) => n >= 0);
  if (found === undefined) return joinLines(useful.slice(-LINES_SHOWN));
  // The name of the failing test often comes just before its message.
  const named = useful
    .slice(Math.max(0, found - LINES_BEFORE), found)
    .filter(({ line }) => FAILING_TEST.test(line.trim()));
  const following = useful.slice(found, found + LINES_SHOWN - named.length);
  const end = following.findIndex(
    ({ line }, index) => index > 0 && [HARMLESS_TITLE, AFTER_MESSAGE].some((sign) => sign.test(line.trim())),
  );
  return joinLines([...named, ...(end < 0 ? following : following.slice(0, end))]);
}

/** The lines that tell how a command failed, without the times and counts that vary from run to run. */
export function listFailures(output: string): string[] {
  return findFailureLines(output)
    .map(({ words }) => words)
    .slice(0, FAILURES_KEPT);
}

/** The first line that reports a failure which is not among `known`, from `listFailures`. Gives -1 if there is none. */
export function findNewFailure(output: string, known: string[]): number {
  const left = [...known];
  for (const { words, index } of findFailureLines(output)) {
    if (!left.includes(words)) return index;
    left.splice(left.indexOf(words), 1);
  }
  return -1;
}

/** If no line looks like a failure, the last one stands for it, even if that is empty. */
function findFailureLines(output: string): { words: string; index: number }[] {
  const lines = splitLines(output).map((line, index) => ({ line: line.trim(), index }));
  const failures = lines.filter(
    ({ line }) => !HARMLESS_TITLE.test(line) && !NOISE.test(line) && (FAILING_TEST.test(line) || ERROR.test(line)),
  );
  return (failures.length > 0 ? failures : lines.slice(-1)).map(({ line, index }) => {
    // A line of totals gains or loses parts as tests come and go, as in "1 failed | 3 passed".
    const words = TOTALS.test(line) ? 'totals' : line.replace(/\d[\d.]*(?: ?m?s\b)?/g, '0');
    return { words: shortened(words, LINE_LENGTH), index };
  });
}

function joinLines(lines: { line: string }[]): string {
  const indent = Math.min(...lines.map(({ line }) => line.search(/\S/)));
  return lines.map(({ line }) => shortened(line.slice(indent), LINE_LENGTH)).join('\n');
}

/** A filter of test names that matches nothing makes most test runners exit 0. */
export function ranNoTest(output: string): boolean {
  const lines = splitLines(output).map((line) => line.trim());
  return lines.some((line) => NO_TEST_RAN.test(line)) && !lines.some((line) => SOME_TEST_RAN.test(line));
}

/** Whether a file, a package or a program was missing, so that no test got as far as the defect. */
export function couldNotStart(output: string): boolean {
  return splitLines(output).some((line) => COULD_NOT_START.test(line.trim()));
}
