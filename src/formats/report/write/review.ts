import { formatPlace, type Item, type Review } from '../model.js';
import {
  GENERATIONS,
  HANDOFFS,
  issueFingerprint,
  NOT_COVERED,
  REPORT_TYPES,
  REVIEW_SECTIONS,
  type Recommendation,
  recommendationFor,
  SEVERITIES,
  TEST_GAP_SEVERITIES,
} from '../vocabulary.js';
import {
  basis,
  blocks,
  bullets,
  code,
  delta,
  fields,
  ids,
  list,
  prose,
  report,
  severityWord,
  table,
  text,
  timestamp,
} from './syntax.js';

const REVIEWER_ACTIONS = {
  blocker: 'block until fixed',
  major: 'request fix',
  minor: 'note for later',
  question: 'confirm intent',
};
const UNVERIFIED = "Not verified: this is the reviewer's claim";

export function recommend({ items, incomplete }: Review): Recommendation {
  return recommendationFor(items.map(severityWord), incomplete !== null || items.some(({ kind }) => kind === 'area'));
}

/** A canonical code-review report. */
export function writeReview(review: Review): string {
  const of = (kind: Item['kind']): Item[] => review.items.filter((item) => item.kind === kind);
  const [findings, gaps, areas] = [of('finding'), of('test-gap'), of('area')];
  const cards = (severity: Item['severity']): string =>
    blocks(...findings.filter((item) => item.severity === severity).map((item) => card(item, review)));
  const count = (items: Item[], severities: readonly string[]): string =>
    code(severities.map((word) => `${word} ${items.filter((item) => severityWord(item) === word).length}`).join(' | '));
  const serious = review.items.filter(({ severity }) => severity === 'blocker' || severity === 'major');

  return report('Code Review Report', REVIEW_SECTIONS, {
    'Report Contract': contract(review),
    Scope: scope(review),
    'Review Orchestration': orchestration(review),
    'Review Snapshot': fields({
      Recommendation: code(recommend(review)),
      Completion: completion(review),
      'Why now': 'The recommendation follows from the worst severity raised.',
      'Must-review now': ids(serious.slice(0, 3)),
      'Findings count': count(findings, SEVERITIES),
      'Standalone test gaps': count(gaps, TEST_GAP_SEVERITIES),
      'Coverage confidence': code(review.incomplete || areas.length > 0 ? 'low' : 'medium'),
      'Biggest blind spot': areas[0] ? text(areas[0].title) : code('None identified'),
    }),
    'Complete Findings Index':
      findings.length === 0
        ? 'No code-review findings identified in the reviewed scope.'
        : table(
            'ID | Severity | Surface | Review risk | Confidence | Origin | Verification | Issue key | Issue fingerprint | Expected basis',
            findings.map((item) => row(item, [confidence(item), list(item.origins), code('static trace')])),
          ),
    Blocker: cards('blocker'),
    Major: cards('major'),
    Minor: cards('minor'),
    Questions: cards('question'),
    'Test Gaps': table(
      'ID | Severity | Surface | Missing coverage | Risk | Origin | Evidence | Issue key | Issue fingerprint | Expected basis',
      gaps.map((item) => row(item, [text(item.text), list(item.origins), UNVERIFIED])),
    ),
    'Review Coverage Ledger': coverage(review, findings, areas),
    'Subagent Candidate Adjudication': 'None. No claim was dropped.',
    'Evidence Appendix': blocks(
      '### Diff Inventory',
      table(
        'File or area | Classification | Semantic review area considered',
        review.paths.map((path) => [text(path), code('unknown'), 'as changed']),
      ),
      '### Blind Spots',
      table(
        'Area ID | Blind spot | Decision risk | What would resolve it',
        areas.map((area) => [code(area.id), text(area.title), 'A defect there would be missed.', text(area.text)]),
      ),
    ),
    'Prior Resolution Reconciliation': reconciliation(review),
    'Receiving Handoff': fields({
      'Handoff status': code(review.parents ? HANDOFFS.terminal : HANDOFFS.ready),
      'Automatic receiving permitted': code(review.parents ? 'No' : 'Yes'),
      'Source report ID': code(review.id),
      'Scope fingerprint to recheck': code(review.scope.fingerprint),
      'Actionable finding IDs': ids(findings.filter(({ severity }) => severity !== 'question')),
      'Deferred finding IDs': ids([]),
      'Actionable test-gap IDs': ids(gaps),
      'Deferred test-gap IDs': ids([]),
      'Open question IDs': ids(findings.filter(({ severity }) => severity === 'question')),
      'Open coverage area IDs': ids(areas),
      'Highest-risk verification to repeat': ids(serious.slice(0, 1)),
      'Suggested implementation boundaries': list([...new Set(review.items.flatMap(({ path }) => path ?? []))]),
      'Re-review note': 'Treat every finding as a claim to verify.',
      'Chain rule': 'At most one review of the fixes follows, and it is terminal.',
    }),
    'Report Self-Check': '- `yes` The index, cards, coverage and handoff are rendered from one list of items.',
  });
}

function contract({ id, chain, parents, at, path, incomplete, scope }: Review): string {
  const generation = parents ? 1 : 0;
  return fields({
    'Report type': code(REPORT_TYPES.review),
    'Report ID': code(id),
    'Review chain ID': code(chain),
    'Review generation': code(generation),
    'Review trigger': code(GENERATIONS[generation].trigger),
    'Parent review report ID': code(parents?.report.id ?? 'None'),
    'Parent review report path': code(parents?.report.path ?? 'None'),
    'Parent resolution ID': code(parents?.resolution.id ?? 'None'),
    'Parent resolution path': code(parents?.resolution.path ?? 'None'),
    'Generated at': timestamp(at),
    'Report path': code(path),
    'Source skill': code(REPORT_TYPES.review),
    Status: code(incomplete ? 'Review incomplete' : 'Review complete'),
    'Git mutation during review': code('None'),
    'Scope fingerprint': code(scope.fingerprint),
  });
}

function scope(review: Review): string {
  const { scope, parents } = review;
  return fields({
    'Review date': code(review.at.slice(0, 10)),
    'Scope kind': code(scope.kind),
    'Scope description': text(scope.description),
    'Scope mode': code(GENERATIONS[parents ? 1 : 0].scopeMode),
    Baseline: code(scope.baseline),
    Target: code(scope.target),
    'Changed paths': code(review.paths.length),
    'Diff size': code('Not recorded'),
    Completion: completion(review),
    'Requirements consulted': code('Not recorded'),
    'Prior resolution consulted': code(parents ? `${parents.resolution.id} at ${parents.resolution.path}` : 'None'),
    Assumptions: "The format requires an authoritative basis for a defect. Each is the reviewer's word, not checked.",
    'Excluded as unrelated': code('None'),
  });
}

function completion({ incomplete }: Review): string {
  return incomplete ? `Incomplete - ${text(incomplete)}` : code('Complete within reviewed scope');
}

function orchestration({ reviewers }: Review): string {
  return blocks(
    fields({
      'Assessment subagent': code('Subagent unavailable - coordinator fallback'),
      'Orchestration decision': code(reviewers.length > 1 ? 'Parallel specialists' : 'Single reviewer'),
      'Decision confidence': code('medium'),
      'Decision rationale': 'The user chose the reviewers. No model assessed that choice.',
      'Coordinator override': code('None'),
      'Context or tool limits': code('Not recorded'),
    }),
    '### Reviewer Assignments',
    table(
      'Reviewer | Angle | Owned surfaces | Mandatory cross-checks | Status',
      reviewers.map(({ name, complete }, index) => [
        code(`R${index + 1}`),
        text(name),
        'the whole scope',
        code('None'),
        code(complete ? 'Complete' : 'Failed'),
      ]),
    ),
  );
}

function confidence({ origins }: Item): string {
  return code(origins.length > 1 ? 'high' : 'medium');
}

function identity(item: Item): Record<string, string> {
  const key = item.key ?? '';
  return {
    'Issue key': `\`${key}\``,
    'Issue fingerprint': code(issueFingerprint(key)),
    'Expected basis': basis(
      item.severity === 'question' ? 'product-intent' : 'hard-invariant',
      `as claimed by ${item.origins.join(', ') || 'the reviewer'}`,
    ),
  };
}

function row(item: Item, middle: string[]): string[] {
  return [
    code(item.id),
    code(severityWord(item)),
    text(formatPlace(item)),
    text(item.title),
    ...middle,
    ...Object.values(identity(item)),
  ];
}

function card(item: Item, { answers }: Review): string {
  const question = item.severity === 'question';
  const answer = answers[item.id];
  const claim = [prose(item.text || item.title)];
  return blocks(
    `### ${item.id} ${severityWord(item)} - ${text(item.title)}`,
    fields(
      {
        [question ? 'Approval impact' : 'Impact']: text(item.title),
        [question ? 'Needed context' : 'Review reason']: 'See the evidence below.',
        Surface: text(formatPlace(item)),
        ...identity(item),
        Confidence: confidence(item),
        Origin: list(item.origins),
        'Coordinator verification': UNVERIFIED,
      },
      '',
    ),
    bullets('Look here first', item.path ? [link(item)] : []),
    question
      ? ''
      : bullets('Failure mode', ['Expected: the failure below does not occur', `Current: ${text(item.title)}`]),
    bullets('Evidence', answer ? [...claim, `Answered since: ${text(answer)}`] : claim),
    question ? bullets('Settlement criterion', ['An answer from the owner']) : bullets('Assumptions and limits', []),
    `Reviewer action:\n${code(REVIEWER_ACTIONS[item.severity ?? 'question'])}`,
  );
}

function link(item: Item): string {
  const target = (item.path ?? '').replace(/[^\p{L}\p{N}._/-]|^\//gu, (sign) =>
    Buffer.from(sign).toString('hex').replace(/../g, '%$&'),
  );
  return `[${text(formatPlace(item))}](${target}${item.line === null ? '' : `#L${item.line}`})`;
}

/** An area names at most one finding, so each finding has a row of its own. */
function coverage({ paths, reviewers }: Review, findings: Item[], areas: Item[]): string {
  const accused = new Set(findings.map(({ path }) => path));
  const others = paths.filter((path) => !accused.has(path) && !areas.some(({ title }) => title === path));
  const owner = list(reviewers.map(({ name }) => name));
  const line = (id: string, area: string, status: string, result: string, next: string): string[] => [
    code(id),
    text(area),
    text(area),
    owner,
    code('diff-only'),
    code(status),
    text(result),
    text(next),
  ];
  let last = Math.max(0, ...areas.map(({ id }) => Number(id.slice(1)) || 0));
  const clean = findings.length + areas.length === 0 && others.length === 0 ? ['the reviewed scope'] : others;
  return table(
    'Area ID | Area / path | Touched files or entry points | Owner | Depth | Status | Result | Evidence / next step',
    [
      ...areas.map(({ id, title, text }) => line(id, title, NOT_COVERED, 'no review', text)),
      ...findings.map((item) =>
        line(`A${++last}`, formatPlace(item), `Finding ${item.id}`, item.title, `see ${item.id}`),
      ),
      ...clean.map((path) =>
        line(`A${++last}`, path, 'Reviewed - no issue found', 'no finding', 'no reviewer raised one'),
      ),
    ],
  );
}

function reconciliation({ parents }: Review): string {
  if (!parents) return 'None - initial review generation.';
  if (parents.reconciled.length === 0) return 'None - no settled item was raised again.';
  return table(
    'Issue key | Issue fingerprint | Parent item/verdict | Relevant change or new evidence | Decision',
    parents.reconciled.map(({ item, verdict, reopened }) => [
      ...Object.values(identity(item)).slice(0, 2),
      code(`${item.id} ${verdict}`),
      delta(reopened?.delta ?? null),
      reopened ? `reopened as ${reopened.as} on that change` : 'kept closed',
    ]),
  );
}
