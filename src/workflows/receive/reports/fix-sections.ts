import type { CheckRun } from '../../../core/proof.js';
import { changesCode, type Implementation } from '../../../core/ruling.js';
import { blocks, code, fields, list, output, table, text } from '../../../formats/report/write/syntax.js';
import { describeFixProof, listChains, listOwnedFiles, type Resolution } from '../flow/model.js';
import { chainNamer, listIds } from './items.js';

/* The sections of a resolution report that say what was changed, and how that was verified. */

const ASSIGNMENT_STATUS: Partial<Record<Implementation, string>> = { Verified: 'Complete', Blocked: 'Failed' };

export function plan(resolution: Resolution): string {
  const { coder, checks } = resolution;
  const actionable = resolution.findings.filter(({ action }) => changesCode(action));
  const some = actionable.length > 0;
  const started = actionable.some(({ implementation }) => implementation !== 'Not started');
  const fallback = `Subagent unavailable - ${started ? 'coordinator fallback' : 'coding was not started'}`;
  const verification = checks.length > 0 ? list(checks) : 'no check was named';
  return blocks(
    fields({
      'Actionable IDs': listIds(actionable),
      'Coding stage': code(some ? 'Required' : 'Not required - no item is actionable'),
      'Coding subagent': some ? (coder ? `D1 launched - ${text(coder)}` : code(fallback)) : code('Not required'),
      'Coding mode': code(some ? 'Single coding agent' : 'Not applicable'),
      'Allowed files or surfaces': list(listOwnedFiles(actionable)),
      'Affected execution chains': chainNamer(resolution.findings)(listChains(actionable)),
      'Prohibited scope': 'Every other file, the index and HEAD',
      'Regression/security/contract risk assessment': list(
        actionable.map(({ report_id, fix }) => `${report_id}: ${fix?.risks}`),
      ),
      'Required verification': verification,
      'Staging rule': 'What was staged stays as it is, and new changes stay unstaged.',
    }),
    '### Coding Assignments',
    table(
      'Coding agent | Actionable item IDs | File ownership | Expected result | Required verification | Status',
      actionable.map((finding) => [
        describeCoder(resolution),
        code(finding.report_id),
        list(listOwnedFiles([finding])),
        text(finding.fix?.expected ?? ''),
        verification,
        code(ASSIGNMENT_STATUS[finding.implementation] ?? 'Partial'),
      ]),
    ),
  );
}

export function changes(resolution: Resolution): string {
  const churn = resolution.unrelated.length > 0 ? `the run also changed ${list(resolution.unrelated)}` : code('clean');
  return table(
    'Item ID | Coding agent | Changed files | Focused change | Unrelated churn check',
    resolution.findings.flatMap(({ report_id, change }) =>
      change ? [[code(report_id), describeCoder(resolution), list(change.files), text(change.summary), churn]] : [],
    ),
  );
}

export function verification({ findings, runs, git }: Resolution): string {
  const failures = findings.flatMap(({ proof }) => (proof?.kind === 'proven' ? proof.failed : []));
  const distinct = new Map(failures.map((run) => [run.command, run]));
  return blocks(
    '### Coordinator Verification',
    table(
      'Item ID / surface | Command or method | Result | Confidence | Remaining gap',
      findings
        .filter(({ change }) => change)
        .map(({ report_id, proof, next }) => [
          code(report_id),
          list(runs.map(({ command }) => command)),
          proof ? text(describeFixProof(proof)) : 'not verified',
          code(proof ? (proof.kind === 'proven' ? 'high' : 'medium') : 'low'),
          next ? text(next) : code('None'),
        ]),
    ),
    ...[...distinct.values()].map((run) => transcript('Without the fixes', run)),
    ...runs.map((run) => transcript('Last', run)),
    '### Coding Subagent Verification',
    'None. Only checks that Gainsay ran itself are counted.',
    '### Git State Verification',
    fields({
      'Pre-existing staged paths unchanged': git.disturbed.length > 0 ? `no - ${list(git.disturbed)}` : code('yes'),
      'New changes staged': git.leaked.length > 0 ? `Yes - ${list(git.leaked)}` : code('No'),
      'Final unstaged changed paths': list(git.unstaged),
      'Final untracked paths': list(git.untracked),
    }),
  );
}

function transcript(when: string, { command, exit_code, output_tail, tree }: CheckRun): string {
  const end = exit_code === null ? 'was killed' : `exited with ${exit_code}`;
  return blocks(`${when}, on tree ${code(tree)}, ${text(command)} ${end}.`, output_tail.trim() && output(output_tail));
}

function describeCoder({ coder }: Resolution): string {
  return code(coder ? 'D1' : 'Coordinator');
}
