import { isDismissed, isUndecided } from '../../../core/ruling.js';
import {
  AWAITING_DECISION,
  GENERATIONS,
  REPORT_TYPES,
  RESOLUTION_SECTIONS,
} from '../../../formats/report/vocabulary.js';
import { recommend } from '../../../formats/report/write/review.js';
import {
  blocks,
  code,
  fields,
  ids,
  list,
  report,
  table,
  text,
  timestamp,
} from '../../../formats/report/write/syntax.js';
import type { Intake } from '../flow/contract.js';
import { isFinished, type Resolution, type RuledFinding } from '../flow/model.js';
import { changes, plan, verification } from './fix-sections.js';
import { listIds, toFixReport, toSourceReport } from './items.js';
import { chains, challenges, ledger, lineage } from './ruling-sections.js';

/** A canonical resolution report. */
export function writeResolution(resolution: Resolution, intake: Intake): string {
  const { source, scope } = intake;
  const { git } = resolution;
  return report('Code Review Resolution Report', RESOLUTION_SECTIONS, {
    'Report Contract': fields({
      'Report type': code(REPORT_TYPES.resolution),
      'Resolution ID': code(intake.resolution.id),
      'Review chain ID': code(source.chain),
      'Generated at': timestamp(resolution.at),
      'Resolution path': code(intake.resolution.path),
      'Source skill': code(REPORT_TYPES.resolution),
      Status: code(resolution.status),
      'Git index mutation by this workflow': code('None'),
    }),
    'Source Review': sourceReview(resolution, intake),
    'Current Scope': fields({
      'Scope kind': code(scope.kind),
      'Scope description': text(scope.description),
      Baseline: code(scope.baseline),
      Target: code(scope.target),
      'Current scope fingerprint': code(scope.fingerprint),
      'Scope match': code(intake.match),
      'Git state at intake': git.staged.length > 0 ? 'changes were staged' : 'nothing was staged',
      'Pre-existing staged paths': list(git.staged),
      'Environment limits': resolution.checks.length > 0 ? code('None') : 'No check command was available.',
    }),
    'Re-Review Orchestration': orchestration(resolution),
    'Intake Integrity': integrity(resolution, intake),
    'Disposition Lineage': lineage(resolution, intake),
    'Execution Chain Reconstruction': chains(resolution),
    'Disposition Ledger': ledger(resolution),
    'Challenges to Source Review': challenges(resolution),
    'Implementation Plan and Delegation': plan(resolution),
    'Code Changes': changes(resolution),
    Verification: verification(resolution),
    'Post-Implementation Review': postReview(resolution, intake),
    'Residual Risks': residualRisks(resolution),
    'Final State': finalState(resolution),
    'Resolution Self-Check': [
      '- `yes` Every item has one disposition, and every item about code has an execution chain.',
      '- `yes` Every quotation in a chain or a challenge was found in the work tree.',
      '- `yes` No item is Verified except by checks that Gainsay ran on the final tree.',
    ].join('\n'),
  });
}

function sourceReview({ findings }: Resolution, intake: Intake): string {
  const { source } = intake;
  const saved = toSourceReport(findings, intake);
  const generation = source.parent ? 1 : 0;
  const count = (wanted: RuledFinding['kind']): number => findings.filter(({ kind }) => kind === wanted).length;
  return fields({
    'Source type': code(source.type),
    'Source report ID': code(source.id),
    'Source report path': code(source.path),
    'Source recommendation': code(saved ? recommend(saved) : (source.recommendation ?? 'Not stated')),
    'Source completion': code(source.completion ?? 'Not stated'),
    'Source scope fingerprint': code(source.fingerprint ?? 'Unavailable - not stated'),
    'Source review generation': code(generation),
    'Source review trigger': code(source.trigger),
    'Source parent resolution ID': code(source.parent?.id ?? 'None'),
    'Source parent resolution path': code(source.parent?.path ?? 'None'),
    'Continuation authority': code(GENERATIONS[generation].authority),
    'Source item counts': code(
      `F ${count('defect')} | T ${count('test-gap')} | unresolved A ${count('unreviewed')} | intake I ${count('review-fault')}`,
    ),
  });
}

function orchestration({ rationale, verifiers, findings }: Resolution): string {
  const parallel = verifiers.slice(1).some(({ adversarial }) => !adversarial);
  return blocks(
    fields({
      'Assessment subagent': code('Subagent unavailable - the coordinator assessed the plan itself'),
      'Orchestration decision': code(parallel ? 'Parallel specialists' : 'Single verifier'),
      'Decision confidence': code('medium'),
      'Decision rationale': text(rationale),
      'Coordinator override': code('None'),
    }),
    '### Verifier Assignments',
    table(
      'Verifier | Angle | Owned item IDs | Owned surfaces | Adversarial role | Status',
      verifiers.map(({ id, angle, findings: own, adversarial, agent }, index) => [
        code(id),
        text(`${angle}, by ${agent ?? 'the coordinator itself'}`),
        listIds(findings.filter(({ label }) => own.includes(label))),
        "those items' chains",
        code(adversarial ? 'yes' : 'no'),
        code(agent || index === 0 ? 'Complete' : 'Fallback'),
      ]),
    ),
    '### Re-Review Synthesis',
    'The coordinator gave every final verdict.',
    verifiers.slice(1).some(({ agent }) => !agent) ? 'Rows marked Fallback had no independent model to go to.' : '',
  );
}

function integrity({ findings }: Resolution, { source }: Intake): string {
  const found = findings.filter(({ kind }) => kind === 'review-fault');
  const agreement = (wanted: RuledFinding['aspect']): string => {
    const broken = found.filter(({ aspect }) => aspect === wanted).map(({ report_id }) => report_id);
    return code(broken.length > 0 ? `no - ${broken.join(', ')}` : 'yes');
  };
  return blocks(
    fields({
      'Index/card agreement': agreement('index-card'),
      'Test-gap enumeration agreement': agreement('test-gap'),
      'Coverage/handoff agreement': agreement('coverage-handoff'),
      'Source/current scope agreement': agreement('scope'),
      'Source report structurally valid': code(source.valid === null ? 'not applicable' : source.valid ? 'yes' : 'no'),
    }),
    '### Intake Issues',
    table(
      'ID | Integrity problem | Approval or implementation risk | Evidence | Required resolution',
      found.map(({ report_id, title, text: evidence, next }) => [
        code(report_id),
        text(title),
        'The review may not describe the code as it is.',
        text(evidence),
        next ? text(next) : code('None'),
      ]),
    ),
  );
}

function postReview({ fixReview, findings }: Resolution, intake: Intake): string {
  const { source } = intake;
  const review = typeof fixReview === 'string' ? null : toFixReport(fixReview, findings, intake);
  const unneeded = findings.every(isFinished) ? 'no post-review needed' : 'explicit user decision required';
  return fields({
    'Post-review budget at intake': code(source.parent ? 0 : 1),
    'Post-review runs used': code(review ? 1 : 0),
    'Post-implementation review required': code(review ? 'yes' : `no - ${fixReview}`),
    'Post-review generation': code(review ? 1 : 'None'),
    'Post-review scope': code(review ? 'implementation delta plus affected EC# chains' : 'None'),
    'Post-review report ID': code(review?.id ?? 'None'),
    'Post-review report path': code(review?.path ?? 'None'),
    'Post-review recommendation': code(review ? recommend(review) : 'Not applicable'),
    'Post-review scope fingerprint': code(review?.scope.fingerprint ?? 'None'),
    'Remaining review items after post-review': ids(review?.items ?? []),
    'Automatic follow-on receiving': code('No'),
    'Terminal handoff': 'What remains goes back to the user or the owner.',
    'Termination reason': code(
      review ? 'terminal generation completed' : source.parent ? 'review budget exhausted' : unneeded,
    ),
  });
}

function residualRisks({ findings, risks, unclaimed }: Resolution): string {
  const unfinished = findings.filter((finding) => !isFinished(finding));
  const rows = [
    ...unfinished.map(({ report_id, title, verdict, action, implementation, next }) => {
      return [report_id, title, `${verdict}; ${action}; ${implementation}`, next ?? 'Make the change.'];
    }),
    ...risks.map(({ id, risk, why, next }) => [id, risk, why, next]),
    ...unclaimed.map((part) => ['Unclaimed', part, 'No claim was drawn from this part of the source.', 'Read it.']),
  ];
  const cells = rows.map((row) => [...row.map(text), 'user']);
  return table('ID / area | Residual risk | Why unresolved | Concrete next step | Owner', cells);
}

function finalState({ findings, status, fixReview }: Resolution): string {
  const where = (holds: (finding: RuledFinding) => unknown): string => listIds(findings.filter(holds));
  const effect = findings.some(({ verdict }) => isDismissed(verdict)) ? 'weakened' : 'unchanged';
  return fields({
    Completion: code(status),
    'Resolved item IDs': where(isFinished),
    'Challenged item IDs': where(({ challenge }) => challenge),
    'Implemented item IDs': where(({ change }) => change),
    'Verified item IDs': where(({ implementation }) => implementation === 'Verified'),
    'Carried-forward item IDs': where(({ action }) => action === 'Carried forward'),
    'Open item IDs': where(({ verdict }) => isUndecided(verdict)),
    'Final source recommendation effect': code(
      typeof fixReview === 'string' ? effect : 'superseded by post-review report',
    ),
    'Review-chain completion': code(status === 'Resolved' ? 'Terminal' : AWAITING_DECISION),
    'Git index mutation by this workflow': code('None'),
  });
}
