import type { RawFinding } from '../../core/review.js';
import { conflictMarkers, outsideFences } from './conflict-markers.js';
import { capped, excerptLine, lintFindingAt } from './finding.js';
import type { Line } from './outline.js';

const SCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const FIXTURE = /(?:^|\/)(?:_*fixtures?_*|testdata|vendor)\//;

// Each pattern is anchored to the start of a statement, which leaves out comments and most strings.
const FOCUSED_TESTS: [file: RegExp, statement: RegExp][] = [
  [SCRIPT, /^(?:it|test|describe|suite|context)(?:\.(?:describe|concurrent|serial))?\.only[(.]/],
  [/[._](?:test|spec)\.[cm]?[jt]sx?$/, /^f(?:it|describe)\(['"`]/],
  [/_spec\.rb$/, /^f(?:it|describe|context) ['"]/],
];
const BREAKPOINTS: [file: RegExp, statement: RegExp][] = [
  [SCRIPT, /^debugger;? ?(?:\/\/.*)?$/],
  [/\.py$/, /^(?:breakpoint|(?:import i?pdb; ?)?i?pdb\.set_trace)\(\)/],
  [/\.rb$/, /^(?:binding\.(?:pry|irb)|byebug)$/],
];

function focusedTests(path: string, lines: Line[]): RawFinding[] {
  return statements(path, lines, FOCUSED_TESTS).map((line) =>
    lintFindingAt(path, line, {
      title: `Focused test left in: ${excerptLine(line.text)}`,
      severity: 'major',
      why: 'The other tests are skipped, so the suite can pass without running them.',
      fix: 'Remove the focus.',
    }),
  );
}

function breakpoints(path: string, lines: Line[]): RawFinding[] {
  return statements(path, lines, BREAKPOINTS).map((line) =>
    lintFindingAt(path, line, {
      title: `Debugger statement left in ${path}`,
      severity: 'major',
      why: 'It stops the program and waits for a person to debug it.',
      fix: 'Remove the statement.',
    }),
  );
}

function statements(path: string, lines: Line[], rules: [RegExp, RegExp][]): Line[] {
  const patterns = FIXTURE.test(path) ? [] : rules.filter(([file]) => file.test(path));
  return lines.filter(
    ({ text }) => patterns.some(([, statement]) => statement.test(text.trim())) && !isAllowedByComment(text),
  );
}

function isAllowedByComment(text: string): boolean {
  return /eslint-disable|biome-ignore|noqa|rubocop:disable/.test(text);
}

const RULES = [addedConflicts, focusedTests, breakpoints];

/** The built-in checks for a change. Only added lines are judged: the rest is not this change's doing. */
export function lintChange(files: { path: string; added: Line[] }[]): RawFinding[] {
  return RULES.flatMap((rule) => capped(files.flatMap(({ path, added }) => rule(path, added))));
}

function addedConflicts(path: string, added: Line[]): RawFinding[] {
  return conflictMarkers(path, /\.(?:mdx?|markdown)$/i.test(path) ? outsideFences(added) : added);
}
