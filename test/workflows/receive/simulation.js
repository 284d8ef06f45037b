import { expect } from 'vitest';
import { sha256 } from '../../../src/core/text.ts';
import { validateReport } from '../../../src/formats/report/validate/validate.ts';
import { writeReview } from '../../../src/formats/report/write/review.ts';
import { judgeFixes, toBaseline } from '../../../src/workflows/receive/effects/judge-fixes.ts';
import { receive } from '../../../src/workflows/receive/flow/workflow.ts';
import { addReportIds, toFixReport, toSourceReport } from '../../../src/workflows/receive/reports/items.ts';
import { writeResolution } from '../../../src/workflows/receive/reports/resolution.ts';
import { showTask } from '../../../src/workflows/runner/host-view.ts';
import { advance } from '../../../src/workflows/steps/advance.ts';
import { FILES } from './answers.js';

const AT = '2026-03-01T10:00:00.000Z';
const SCOPE = {
  kind: 'working tree',
  description: 'the cart',
  baseline: 'main',
  target: 'work',
  fingerprint: 'sha256:0',
};
export const AGENT = { kind: 'agent', name: 'other', backend: 'cmd' };

export const itemsOf = (...drafts) =>
  drafts.map((draft, index) => ({
    kind: 'defect',
    severity: 'major',
    title: `Claim number ${index}`,
    text: 'It fails',
    path: 'src/cart.js',
    line: 1,
    reviewers: ['a'],
    ...draft,
  }));

/** The check fails, printing each line of a test file, until the cart is fixed. */
function cartCheck(files) {
  const broken = files['test/cart.js'] && !files['src/cart.js'].includes('fixed');
  return broken ? { exit_code: 1, output: files['test/cart.js'] } : { exit_code: 0, output: 'ok' };
}

/** The workflow on a work tree in memory. */
export function simulate(items, { check = cartCheck, incident = null, ...overrides } = {}) {
  const files = { ...FILES };
  const trees = new Map();
  const snapshot = () => {
    const tree = sha256(JSON.stringify(files)).slice(0, 40);
    trees.set(tree, { ...files });
    return { tree, index: 'index', intended: [], head: 'head', branch: 'main' };
  };
  const changedSince = (tree) =>
    Object.keys({ ...files, ...trees.get(tree) }).filter((path) => files[path] !== trees.get(tree)[path]);
  const report = { id: 'cr-20260301-source', path: 'source.md', chain: 'rc-20260301-source' };
  const intake = {
    source: {
      ...report,
      type: 'review notes',
      recommendation: null,
      completion: null,
      fingerprint: null,
      trigger: 'initial',
      parent: null,
      valid: null,
    },
    draft: { ...report, at: AT, parents: null, scope: SCOPE, paths: [], reviewers: [], incomplete: null, answers: {} },
    incoming: items,
    case: 'cart',
    notes: null,
    next_number: 1,
    resolution: { id: 'rr-20260301-answer', path: 'resolution.md' },
    post_review: { id: 'cr-20260301-second', path: 'post.md' },
    scope: SCOPE,
    match: 'Exact',
    start: snapshot(),
    fix: true,
    checks: ['run-tests'],
    terminal: false,
    independent: true,
    ...overrides,
  };
  const run = { files, intake, saved: {}, tasks: [], commands: [], answers: [], notices: [] };
  let filed = 0;
  const runOn = (tree, given) => {
    const { exit_code, output } = check(given);
    return { code: exit_code, how: 'ended', output, tree };
  };
  const runCheck = (command, failedBefore) => {
    run.commands.push(command);
    const unfixed = { ...FILES, 'test/cart.js': files['test/cart.js'] };
    const sides = { withoutFix: runOn('unfixed', unfixed), withFix: runOn(snapshot().tree, files) };
    return { command, testFiles: ['test/cart.js'], ...sides, failedBefore };
  };
  const effects = {
    'require-unchanged': ({ tree }) => {
      if (changedSince(tree).length > 0) throw new Error('tree-changed');
    },
    refuse: (cause) => {
      throw new Error(cause);
    },
    'file-findings': ({ findings }) =>
      addReportIds(findings.map((one) => ({ ...one, label: `F${++filed}` }))).map(({ label, report_id, key }) => ({
        id: label,
        label,
        report_id,
        key,
      })),
    'link-claims': ({ reading }) =>
      reading.findings.map((claim) => ({ ...claim, on_new_code: !FILES[claim.path]?.includes(claim.quote) })),
    'answer-findings': (answers) => {
      run.answers = answers;
    },
    'save-source': (findings) => {
      run.saved['source.md'] = writeReview(toSourceReport(findings, intake));
    },
    'save-resolution': (resolution) => {
      const { fixReview, findings } = resolution;
      if (fixReview.findings) run.saved['post.md'] = writeReview(toFixReport(fixReview, findings, intake));
      run.saved['resolution.md'] = writeResolution(resolution, intake);
    },
    inspect: () => ({ state: snapshot(), incident }),
    'run-baselines': (commands) => commands.map((command) => toBaseline(runCheck(command))),
    'prove-fixes': ({ baselines, fixes }) => {
      const checks = baselines.map(({ command, failures }) => runCheck(command, failures));
      return { tree: snapshot().tree, ...judgeFixes(fixes, checks, new Map()) };
    },
    diff: () => ({ patch: 'the patch', at: AT }),
    survey: ({ tree }) => {
      const git = { staged: [], disturbed: [], leaked: [], unstaged: changedSince(tree), untracked: [] };
      return { state: { ...snapshot(), ...run.git }, changed: changedSince(tree), git, at: AT };
    },
  };
  const seen = { holds: ({ path, quote }) => files[path]?.includes(quote) ?? false, changedSince };
  const steps = new Map();
  const settle = () => {
    for (;;) {
      Object.assign(run, advance(receive(structuredClone(intake)), { number: 1, steps }));
      [run.step] = run.pending;
      run.notices.push(...run.outputs.flatMap(({ text }) => text ?? []));
      if (run.step?.kind !== 'action') return run;
      steps.set(run.step.id, {
        result: effects[run.step.name](run.step.input) ?? null,
        actor: { kind: 'gainsay' },
        at: AT,
      });
    }
  };
  const record = (result, actor) => {
    steps.set(run.step.id, { result, actor, at: AT, question: run.step.question });
    return settle();
  };
  const read = (result) => run.step.reply?.read(JSON.stringify(result)) ?? result;
  run.violations = (result) => {
    const { data, error } = run.step.schema.safeParse(read(result));
    return error ? [error.message] : run.step.check(data, seen);
  };
  run.submit = (name, result, { actor = { kind: 'host' }, edits } = {}) => {
    expect(run.step?.name).toBe(name);
    Object.assign(files, edits);
    expect(run.violations(result)).toEqual([]);
    run.tasks.push(name);
    return record(read(result), actor);
  };
  run.choose = (choice, via = 'terminal', words = String(choice)) => {
    expect(run.step?.kind).toBe('question');
    return record({ words, option: run.step.question.options[choice - 1]?.id ?? null, via }, { kind: 'person' });
  };
  /** The pending task as a host that has followed the run reads it. */
  run.text = () => showTask(run.step, { instructions: {}, material: {} }).text;
  run.item = (id) => run.ending.data.items.find((item) => item.id === id);
  /** Every rule that the saved reports break. */
  run.problems = (related) => {
    const { 'source.md': sourceReport, 'post.md': postReview, 'resolution.md': resolution } = run.saved;
    return [
      ...(sourceReport ? validateReport(sourceReport) : []),
      ...validateReport(resolution, { sourceReport, postReview, ...related }),
    ];
  };
  return settle();
}
