import type { Agreement, Entry, Item, Resolution } from '../model.js';
import {
  AWAITING_DECISION,
  GENERATIONS,
  isProtected,
  isUnfinished,
  isUnresolved,
  REPORT_TYPES,
  RESOLUTION_SECTIONS,
} from '../vocabulary.js';
import { chains, challenges, ledger, lineage } from './dispositions.js';
import { changes, plan, verification } from './implementation.js';
import { recommend } from './review.js';
import { blocks, code, fields, ids, list, report, table, text, timestamp } from './syntax.js';

/** A canonical resolution report. */
export function writeResolution(resolution: Resolution): string {
  const { source, scope, git } = resolution;
  return report('Code Review Resolution Report', RESOLUTION_SECTIONS, {
    'Report Contract': fields({
      'Report type': code(REPORT_TYPES.resolution),
      'Resolution ID': code(resolution.id),
      'Review chain ID': code(source.chain),
      'Generated at': timestamp(resolution.at),
      'Resolution path': code(resolution.path),
      'Source skill': code(REPORT_TYPES.resolution),
      Status: code(resolution.completion),
      'Git index mutation by this workflow': code('None'),
    }),
    'Source Review': sourceReview(resolution),
    'Current Scope': fields({
      'Scope kind': code(scope.kind),
      'Scope description': text(scope.description),
      Baseline: code(scope.baseline),
      Target: code(scope.target),
      'Current scope fingerprint': code(scope.fingerprint),
      'Scope match': code(resolution.match),
      'Git state at intake': git.staged.length > 0 ? 'changes were staged' : 'nothing was staged',
      'Pre-existing staged paths': list(git.staged),
      'Environment limits': resolution.checks.length > 0 ? code('None') : 'No check command was available.',
    }),
    'Re-Review Orchestration': orchestration(resolution),
    'Intake Integrity': integrity(resolution),
    'Disposition Lineage': lineage(resolution),
    'Execution Chain Reconstruction': chains(resolution),
    'Disposition Ledger': ledger(resolution),
    'Challenges to Source Review': challenges(resolution),
    'Implementation Plan and Delegation': plan(resolution),
    'Code Changes': changes(resolution),
    Verification: verification(resolution),
    'Post-Implementation Review': postReview(resolution),
    'Residual Risks': table(
      'ID / area | Residual risk | Why unresolved | Concrete next step | Owner',
      [
        ...resolution.entries
          .filter(isUnfinished)
          .map(({ item, verdict, action, state, next }) => [
            item.id,
            item.title,
            `${verdict}; ${action}; ${state}`,
            next ?? 'Make the change.',
          ]),
        ...resolution.residuals.map(({ id, risk, why, next }) => [id, risk, why, next]),
      ].map((cells) => [...cells.map(text), 'user']),
    ),
    'Final State': finalState(resolution),
    'Resolution Self-Check': [
      '- `yes` Every item has one disposition, and every item about code has an execution chain.',
      '- `yes` Every quotation in a chain or a challenge was found in the work tree.',
      '- `yes` No item is Verified except by checks that Gainsay ran on the final tree.',
    ].join('\n'),
  });
}

function sourceReview({ source, entries }: Resolution): string {
  const generation = source.parent ? 1 : 0;
  const count = (kind: Item['kind']): number => entries.filter(({ item }) => item.kind === kind).length;
  return fields({
    'Source type': code(source.type),
    'Source report ID': code(source.id),
    'Source report path': code(source.path),
    'Source recommendation': code(source.recommendation ?? 'Not stated'),
    'Source completion': code(source.completion ?? 'Not stated'),
    'Source scope fingerprint': code(source.fingerprint ?? 'Unavailable - not stated'),
    'Source review generation': code(generation),
    'Source review trigger': code(source.trigger),
    'Source parent resolution ID': code(source.parent?.id ?? 'None'),
    'Source parent resolution path': code(source.parent?.path ?? 'None'),
    'Continuation authority': code(GENERATIONS[generation].authority),
    'Source item counts': code(
      `F ${count('finding')} | T ${count('test-gap')} | unresolved A ${count('area')} | intake I ${count('intake')}`,
    ),
  });
}

function orchestration({ orchestration: { parallel, rationale }, verifiers }: Resolution): string {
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
      verifiers.map(({ id, angle, items, adversarial, agent }, index) => [
        code(id),
        text(`${angle}, by ${agent ?? 'the coordinator itself'}`),
        code(items.join(', ') || 'None'),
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

function integrity({ entries, faults, source }: Resolution): string {
  const found = entries.filter(({ item }) => item.kind === 'intake');
  const agreement = (aspect: Agreement): string => {
    const broken = found.map(({ item }) => item.id).filter((id) => faults[id] === aspect);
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
      found.map(({ item, next }) => [
        code(item.id),
        text(item.title),
        'The review may not describe the code as it is.',
        text(item.text),
        next ? text(next) : code('None'),
      ]),
    ),
  );
}

function postReview({ postReview, source, entries }: Resolution): string {
  const review = typeof postReview === 'string' ? null : postReview;
  const unneeded = entries.some(isUnfinished) ? 'explicit user decision required' : 'no post-review needed';
  return fields({
    'Post-review budget at intake': code(source.parent ? 0 : 1),
    'Post-review runs used': code(review ? 1 : 0),
    'Post-implementation review required': code(review ? 'yes' : `no - ${postReview}`),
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

function finalState({ entries, completion, postReview }: Resolution): string {
  const where = (holds: (entry: Entry) => unknown): string => ids(entries.filter(holds).map(({ item }) => item));
  const effect = entries.some(({ verdict }) => isProtected(verdict)) ? 'weakened' : 'unchanged';
  return fields({
    Completion: code(completion),
    'Resolved item IDs': where((entry) => !isUnfinished(entry)),
    'Challenged item IDs': where(({ challenge }) => challenge),
    'Implemented item IDs': where(({ change }) => change),
    'Verified item IDs': where(({ state }) => state === 'Verified'),
    'Carried-forward item IDs': where(({ action }) => action === 'Carried forward'),
    'Open item IDs': where(({ verdict }) => isUnresolved(verdict)),
    'Final source recommendation effect': code(
      typeof postReview === 'string' ? effect : 'superseded by post-review report',
    ),
    'Review-chain completion': code(completion === 'Resolved' ? 'Terminal' : AWAITING_DECISION),
    'Git index mutation by this workflow': code('None'),
  });
}
