import { posix } from 'node:path';
import type { Case, Finding } from '../../../core/case.js';
import { citePlace, isLintOnly, isStandIn, otherClaimText, ranked, summarizeFinding } from '../../../core/finding.js';
import { proofStatus } from '../../../core/reproduction.js';
import type { ChangeSubject, Version } from '../../../core/subject.js';
import { shortened } from '../../../core/text.js';
import { readObjects } from '../../../git/objects.js';
import { listTree } from '../../../git/trees.js';
import { isTestFile } from '../../../proof/test-files.js';
import { isHiddenFromCopy } from '../../../subjects/rules/left-out.js';
import { decodeText } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Target } from '../flow/contract.js';
import { findReviewedChange } from './revisions.js';

const SOURCE_LENGTH = 40_000;
const SAMPLE_LENGTH = 4000;
const TESTS_LISTED = 15;
/** What else lives in the folders of tests: their data, settings, and the plans under `specs/`. */
const NOT_A_TEST = /fixture|snapshot|testdata|\/\.|\.(?:md|markdown)$/i;
const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod'];

/** Whether the finding is an open defect with no proof. Questions, lint and bare requests for changes have nothing to run. */
export function needsReproduction(finding: Finding): boolean {
  const isDefect = !isLintOnly(finding) && !isStandIn(finding) && summarizeFinding(finding).severity !== 'question';
  const isOpen = finding.state === 'open' || finding.disputed;
  return isDefect && isOpen && !finding.awaitsPerson && proofStatus(finding) === 'unproven';
}

/** The most serious first, but one that has been tried before never keeps a new one from its turn. */
export function inProvingOrder(findings: Finding[]): Finding[] {
  return ranked(findings).sort((a, b) => Number(a.notReproduced !== null) - Number(b.notReproduced !== null));
}

/** What the author can look through: a copy of the reviewed code, nothing, or as the host the work tree `tree`. */
export type AuthorView = { sees: 'reviewed' | 'nothing' } | { sees: 'work-tree'; tree: string };

/** A finding with all that the author needs and cannot look up. */
export function buildTarget(
  workspace: Workspace,
  { kase, finding, current }: { kase: Case; finding: Finding; current: ChangeSubject },
  author: AuthorView,
): Target {
  const readsFiles = author.sees !== 'nothing';
  const { digest, new_tree: tree, old_tree: baseTree } = findReviewedChange(workspace, kase, finding) ?? current;
  const { path } = summarizeFinding(finding);
  const files = listTree(workspace.store, tree);
  const tests = listNearestTests(files, path ?? '');
  const show = (file: string | null | undefined, length: number): Target['material'] => {
    const version = file && !isHiddenFromCopy(file) && files.get(file);
    const [blob] = version ? readObjects(workspace.store, [version.id]) : [];
    const text = blob && decodeText(blob.content);
    return text ? [{ title: `${file}, as it was reviewed`, text: shortened(text, length) }] : [];
  };
  const hasChanged =
    path !== null &&
    author.sees === 'work-tree' &&
    listTree(workspace.store, author.tree).get(path)?.id !== files.get(path)?.id;
  const material = [
    { title: `finding ${finding.label}`, text: describeFinding(finding) },
    ...(tests.length > 0 ? [{ title: 'the nearest tests', text: tests.join('\n') }] : []),
    ...(hasChanged || !readsFiles ? show(path, SOURCE_LENGTH) : []),
    ...(readsFiles ? [] : [tests[0], ...MANIFESTS].flatMap((file) => show(file, SAMPLE_LENGTH))),
  ];
  return { id: finding.id, label: finding.label, path, reviewed: { digest, tree, baseTree }, readsFiles, material };
}

function describeFinding(finding: Finding): string {
  const { title, severity, path, line, quote, why, fix, also } = summarizeFinding(finding);
  const place = path && `In ${citePlace(path, line)}`;
  const lines = [`${title} (${severity})`, place, quote && `Quote: ${quote}`, why, fix && `Suggested fix: ${fix}`];
  return [...lines, ...also.map((other) => otherClaimText(other))].filter(Boolean).join('\n');
}

/** Tests that are named after the file come first, then those that share most of its folders. */
function listNearestTests(files: Map<string, Version>, path: string): string[] {
  const name = posix.basename(path).split('.')[0] ?? '';
  // A folder's entry file is tested under the folder's name.
  const stem = ['index', '__init__', 'mod'].includes(name) ? posix.basename(posix.dirname(path)) : name;
  const folders = new Set(posix.dirname(path).split('/'));
  const closeness = (test: string): number =>
    (stem !== '' && posix.basename(test).includes(stem) ? 10 : 0) +
    test.split('/').filter((part) => folders.has(part)).length;
  return [...files.keys()]
    .filter((file) => isTestFile(file) && posix.extname(file) !== '' && !NOT_A_TEST.test(file))
    .map((test) => ({ test, score: closeness(test) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, TESTS_LISTED)
    .map(({ test }) => test);
}
