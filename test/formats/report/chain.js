// One model-written review chain with every kind of item, and the means to damage it.
import { createHash } from 'node:crypto';

export const hashOf = (key) => `ifp-sha256:${createHash('sha256').update(key).digest('hex')}`;
export const keyOf = (topic, id = 'F') =>
  id.startsWith('F')
    ? `behavior; entry=${topic}; contract=a loan is recorded once; effect=the loan is lost`
    : `test-gap; entry=${topic}; contract=a loan is recorded once; gap=no test of a retry`;

const RULE = 'kind:requirement; strength:authoritative; evidence:the lending rules';
const GUESS = 'kind:product-intent; strength:unavailable; evidence:nobody wrote it down';
export const DELTA = 'kind:code; ref:src/renew.js; change:the limit is no longer read';

const row = (...cells) => `| ${cells.map((cell) => `\`${cell}\``).join(' | ')} |`;
const table = (header, rows) => {
  const names = header.split(',');
  if (rows.length === 0) return 'None.';
  return [names, names.map(() => '---')]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .concat(rows)
    .join('\n');
};
const fields = (values) =>
  Object.entries(values)
    .map(([name, value]) => `- ${name}: \`${value}\``)
    .join('\n');
const sections = (title, bodies) =>
  `# ${title}\n${Object.entries(bodies)
    .map(([name, body]) => `\n## ${name}\n\n${body || 'None.'}\n`)
    .join('')}`;
const ids = (items) => items.map(({ id }) => id).join(', ') || 'None';

export function claim(id, severity, topic) {
  const key = keyOf(topic, id);
  return { id, severity, topic, key, hash: hashOf(key), basis: severity === 'Question' ? GUESS : RULE };
}

export const CLAIMS = [
  claim('F1', 'Blocker', 'borrow'),
  claim('F2', 'Major', 'renew'),
  claim('F3', 'Minor', 'reserve'),
  claim('F4', 'Question', 'waive'),
  claim('T1', 'Major', 'borrow'),
  claim('T2', 'Minor', 'return'),
];

export function review({
  claims = CLAIMS,
  recommendation = 'Block',
  uncovered = true,
  post = false,
  reconciled = [],
} = {}) {
  const findings = claims.filter(({ id }) => id.startsWith('F'));
  const gaps = claims.filter(({ id }) => id.startsWith('T'));
  const graded = (items, ...severities) => items.filter(({ severity }) => severities.includes(severity));
  const counts = (items, ...severities) =>
    severities.map((each) => `${each} ${graded(items, each).length}`).join(' | ');
  const cards = (severity) =>
    graded(findings, severity)
      .map(({ id, topic, key, hash, basis }) =>
        [
          `### ${id} ${severity} - A loan is lost on ${topic}\n`,
          `Issue key: \`${key}\``,
          `Issue fingerprint: \`${hash}\``,
          `Expected basis: \`${basis}\``,
          `\nEvidence:\n- traced ${topic}`,
        ].join('\n'),
      )
      .join('\n\n');
  const id = post ? 'cr-20260302-second' : 'cr-20260301-first1';
  return sections('Code Review Report', {
    'Report Contract': fields({
      'Report type': 'code-review',
      'Report ID': id,
      'Review chain ID': 'rc-20260301-loans1',
      'Review generation': post ? 1 : 0,
      'Review trigger': post ? 'post-implementation' : 'initial',
      'Parent review report ID': post ? 'cr-20260301-first1' : 'None',
      'Parent review report path': post ? 'review.md' : 'None',
      'Parent resolution ID': post ? 'rr-20260301-answer' : 'None',
      'Parent resolution path': post ? 'resolution.md' : 'None',
      'Git mutation during review': 'None',
      'Scope fingerprint': 'sha256:abc',
    }),
    Scope: fields({
      'Scope kind': 'branch diff',
      'Scope mode': post ? 'implementation delta plus affected execution chains' : 'full frozen scope',
      Baseline: 'main',
      Target: 'loans',
      Completion: 'Complete within reviewed scope',
      'Prior resolution consulted': post ? 'resolution.md' : 'None',
    }),
    'Review Orchestration': fields({
      'Assessment subagent': 'R0 launched',
      'Orchestration decision': 'Single reviewer',
    }),
    'Review Snapshot': fields({
      Recommendation: recommendation,
      'Findings count': counts(findings, 'Blocker', 'Major', 'Minor', 'Question'),
      'Standalone test gaps': counts(gaps, 'Blocker', 'Major', 'Minor'),
    }),
    'Complete Findings Index': table(
      'ID,Severity,Surface,Review risk,Confidence,Origin,Verification,Issue key,Issue fingerprint,Expected basis',
      findings.map((it) =>
        row(it.id, it.severity, it.topic, 'lost loan', 'high', 'R1', 'runtime', it.key, it.hash, it.basis),
      ),
    ),
    Blocker: cards('Blocker'),
    Major: cards('Major'),
    Minor: cards('Minor'),
    Questions: cards('Question'),
    'Test Gaps': table(
      'ID,Severity,Surface,Missing coverage,Risk,Origin,Evidence,Issue key,Issue fingerprint,Expected basis',
      gaps.map((it) =>
        row(it.id, it.severity, it.topic, 'a retry', 'regression', 'R1', 'read the tests', it.key, it.hash, it.basis),
      ),
    ),
    'Review Coverage Ledger': table('Area ID,Area,Files,Owner,Depth,Status,Result,Next step', [
      row(
        'A1',
        'loans',
        'src/loans.js',
        'R1',
        'diff-only',
        findings[0] ? `Finding ${findings[0].id}` : 'Reviewed - no issue found',
        'read',
        'None',
      ),
      ...(uncovered
        ? [row('A2', 'fines', 'src/fines.js', 'R1', 'diff-only', 'Not covered', 'unread', 'run the nightly job')]
        : []),
    ]),
    'Subagent Candidate Adjudication': '',
    'Evidence Appendix': '',
    'Prior Resolution Reconciliation': table(
      'Issue key,Issue fingerprint,Parent item,Change,Decision',
      reconciled.map(({ key, hash, delta, decision }) => row(key, hash, 'F2 Intentional', delta, decision)),
    ),
    'Receiving Handoff': fields({
      'Handoff status': post ? 'Terminal post-review - return to user/owner' : 'Ready for receiving-code-review',
      'Automatic receiving permitted': post ? 'No' : 'Yes',
      'Source report ID': id,
      'Scope fingerprint to recheck': 'sha256:abc',
      'Actionable finding IDs': ids(graded(findings, 'Blocker', 'Major')),
      'Deferred finding IDs': ids(graded(findings, 'Minor')),
      'Actionable test-gap IDs': ids(graded(gaps, 'Blocker', 'Major')),
      'Deferred test-gap IDs': ids(graded(gaps, 'Minor')),
      'Open question IDs': ids(graded(findings, 'Question')),
      'Open coverage area IDs': uncovered ? 'A2' : 'None',
    }),
    'Report Self-Check': '- `yes` The index and the cards agree.',
  });
}

const fixed = (item) => ({ ...item, verdict: 'Confirmed', action: 'Fix required', state: 'Verified' });
const settled = (item, verdict) => ({ ...item, verdict, action: 'No change needed', state: 'Not needed' });
const waiting = (item, verdict, action, state) => ({ ...item, verdict, action, state, unfinished: true });

const ANSWERS = [
  fixed(CLAIMS[0]),
  settled(CLAIMS[1], 'Intentional'),
  settled(CLAIMS[2], 'Disproved'),
  waiting(CLAIMS[3], 'Open', 'Evidence/answer required', 'Not started'),
  { ...fixed(CLAIMS[4]), action: 'Test required' },
  waiting(CLAIMS[5], 'Confirmed', 'Carried forward', 'Carried forward'),
  waiting({ id: 'A2', basis: RULE, blocked: true }, 'Unverifiable', 'Coverage verification required', 'Blocked'),
  waiting({ id: 'I1' }, 'Open', 'Evidence/answer required', 'Not started'),
];

function challengeCard({ id, challenge, verdict, action }) {
  const labels =
    'Execution chains,Source claim,Source evidence,Counterclaim,Argument,Counter-evidence,' +
    'Limits and residual uncertainty,Settlement criterion,Decision authority,Reopen condition';
  const body = labels.split(',').map((label) => `${label}:\n- see the lending rules\n\n`);
  const effect = fields({ 'Re-review verdict': verdict, 'Severity/action effect': action });
  return `### ${challenge} - Challenge to ${id}\n\n${body.join('')}Verdict effect:\n${effect}`;
}

/** The Nth answer gets the chain `EC<N>` and, if it is settled, the challenge `C<N>`. */
export function resolution({ answers = ANSWERS, second = false, postReview = false } = {}) {
  const items = answers.map((item, index) => ({
    ...item,
    chain: item.id.startsWith('I') ? 'N/A' : `EC${index + 1}`,
    challenge: item.state === 'Not needed' ? `C${index + 1}` : 'None',
  }));
  const coded = items.filter(({ state }) => state === 'Verified');
  const challenged = items.filter(({ challenge }) => challenge !== 'None');
  const completion = postReview || items.some(({ unfinished }) => unfinished) ? 'Partially resolved' : 'Resolved';
  return sections('Code Review Resolution Report', {
    'Report Contract': fields({
      'Report type': 'receiving-code-review',
      'Resolution ID': second ? 'rr-20260302-sequel' : 'rr-20260301-answer',
      'Review chain ID': 'rc-20260301-loans1',
      Status: completion,
      'Git index mutation by this workflow': 'None',
    }),
    'Source Review': fields({
      'Source report ID': second ? 'cr-20260302-second' : 'cr-20260301-first1',
      'Source review generation': second ? 1 : 0,
      'Source review trigger': second ? 'post-implementation' : 'initial',
      'Source parent resolution ID': second ? 'rr-20260301-answer' : 'None',
      'Source parent resolution path': second ? 'resolution.md' : 'None',
      'Continuation authority': second ? 'Explicit current user instruction' : 'Initial receiving handoff',
    }),
    'Current Scope': fields({ 'Scope match': 'Exact' }),
    'Re-Review Orchestration': fields({
      'Assessment subagent': 'V0 launched',
      'Orchestration decision': 'Single verifier',
    }),
    'Intake Integrity': table(
      'ID,Problem,Risk,Evidence,Resolution',
      items
        .filter(({ chain }) => chain === 'N/A')
        .map(({ id }) => row(id, 'the branch moved', 'stale lines', 'git log', 'ask')),
    ),
    'Disposition Lineage': table(
      'Item ID,Issue key,Issue fingerprint,Parent,Delta,State,Evidence',
      items
        .filter(({ key }) => key)
        .map((it) => row(it.id, it.key, it.hash, 'None', it.delta ?? 'None', it.lineage ?? 'New', 'the source')),
    ),
    'Execution Chain Reconstruction': table(
      'Chain ID,Item IDs,Trigger,Guards,Propagation,Effect,Failure,Basis,Evidence,Status',
      items
        .filter(({ chain }) => chain !== 'N/A')
        .map((it) =>
          row(
            it.chain,
            it.id,
            'a request',
            'a card check',
            'desk to store',
            'a loan',
            'a retry',
            it.basis,
            'traced',
            it.blocked ? 'Blocked' : 'Complete',
          ),
        ),
    ),
    'Disposition Ledger': table(
      'Item ID,Issue fingerprint,Chains,Source status,Verdict,Action,Implementation,Challenge,Evidence,Next action',
      items.map((it) =>
        row(
          it.id,
          it.hash ?? 'N/A',
          it.chain,
          it.severity ?? 'Not covered',
          it.verdict,
          it.action,
          it.state,
          it.challenge,
          'ran it',
          'None',
        ),
      ),
    ),
    'Challenges to Source Review': challenged.map(challengeCard).join('\n\n'),
    'Implementation Plan and Delegation': `${fields({
      'Actionable IDs': ids(coded),
      'Coding stage': coded.length ? 'Required' : 'Not required - nothing to fix',
      'Coding subagent': coded.length ? 'D1 launched' : 'Not required',
      'Coding mode': coded.length ? 'Single coding agent' : 'Not applicable',
    })}\n\n${table(
      'Coding agent,Items,Files,Result,Verification,Status',
      coded.length ? [row('D1', ids(coded), 'src/loans.js', 'one loan', 'npm test', 'Complete')] : [],
    )}`,
    'Code Changes': table(
      'Item ID,Agent,Files,Change,Churn',
      coded.map(({ id }) => row(id, 'D1', 'src/loans.js', 'write once', 'clean')),
    ),
    Verification: `${table(
      'Item ID,Command,Result,Confidence,Gap',
      coded.map(({ id }) => row(id, 'npm test', 'pass', 'high', 'None')),
    )}\n\n${fields({ 'Pre-existing staged paths unchanged': 'yes', 'New changes staged': 'No' })}`,
    'Post-Implementation Review': fields({
      'Post-review budget at intake': second ? 0 : 1,
      'Post-review runs used': postReview ? 1 : 0,
      'Post-implementation review required': postReview ? 'yes' : 'no - a small fix',
      'Post-review generation': postReview ? 1 : 'None',
      'Post-review scope': postReview ? 'implementation delta plus affected EC1 chains' : 'None',
      'Post-review report ID': postReview ? 'cr-20260302-second' : 'None',
      'Post-review report path': postReview ? 'post-review.md' : 'None',
      'Post-review recommendation': postReview ? 'Changes requested' : 'Not applicable',
      'Post-review scope fingerprint': postReview ? 'sha256:abc' : 'None',
      'Remaining review items after post-review': postReview ? 'F1, F2, F3' : 'None',
      'Automatic follow-on receiving': 'No',
    }),
    'Residual Risks': '',
    'Final State': fields({
      Completion: completion,
      'Resolved item IDs': ids(items.filter(({ unfinished }) => !unfinished)),
      'Challenged item IDs': ids(challenged),
      'Implemented item IDs': ids(coded),
      'Verified item IDs': ids(coded),
      'Carried-forward item IDs': ids(items.filter(({ action }) => action === 'Carried forward')),
      'Open item IDs': ids(items.filter(({ verdict }) => verdict === 'Open' || verdict === 'Unverifiable')),
      'Review-chain completion': completion === 'Resolved' ? 'Terminal' : 'Awaiting explicit user decision',
    }),
    'Resolution Self-Check': '- `yes` Every item has an answer.',
  });
}

/** The review of the fixes raises both settled issues again, under other IDs, and one new issue. */
const LATER = [claim('F1', 'Major', 'renew'), claim('F2', 'Minor', 'reserve'), claim('F3', 'Minor', 'recall')];

export const REVIEW = review();
export const RESOLUTION = resolution();
export const LINKING_RESOLUTION = resolution({ postReview: true });
export const POST_REVIEW = review({
  claims: LATER,
  recommendation: 'Changes requested',
  uncovered: false,
  post: true,
  reconciled: LATER.slice(0, 2).map((item) => ({
    ...item,
    delta: DELTA,
    decision: `reopened as ${item.id} by the fix`,
  })),
});
export const SECOND_RESOLUTION = resolution({
  second: true,
  answers: [
    { ...settled(LATER[0], 'Intentional'), lineage: 'Inherited' },
    { ...fixed(LATER[1]), lineage: 'Reopened', delta: DELTA },
    fixed(LATER[2]),
  ],
});

/** A valid review of `count` findings, and its resolution: half fixed, half disproved. */
export function largePair(count) {
  const claims = Array.from({ length: count }, (_, index) => claim(`F${index + 1}`, 'Major', `shelf ${index}`));
  return {
    review: review({ claims, recommendation: 'Changes requested', uncovered: false }),
    resolution: resolution({
      answers: claims.map((item, index) => (index % 2 ? settled(item, 'Disproved') : fixed(item))),
    }),
  };
}

// Each edit maps a report's text to a new one, and throws if it finds nothing to change.

export const swap = (from, to) => (text) => {
  if (!text.includes(from)) throw new Error(`No "${from}" in the report`);
  return text.replaceAll(from, () => to);
};

/** Changes the first line that starts with `start`, below the heading `section` if one is named. */
export const editLine = (start, change, section) => (text) => {
  const lines = text.split('\n');
  const from = section ? lines.indexOf(`## ${section}`) : 0;
  const at = lines.findIndex((line, index) => index >= from && line.startsWith(start));
  if (from < 0 || at < 0) throw new Error(`No line starts with "${start}"`);
  return lines.with(at, change(lines[at])).join('\n');
};

export const set = (name, value) => editLine(`- ${name}:`, () => fields({ [name]: value }));
export const drop = (start, section) => editLine(start, () => '', section);
export const editRow = (section, id, change) => editLine(`| \`${id}\``, change, section);
export const dropRow = (section, id) => editRow(section, id, () => '');
export const repeatRow = (section, id) => editRow(section, id, (line) => `${line}\n${line}`);
export const addShortRow = (section, id, added) => editRow(section, id, (line) => `${line}\n${row(added, 'Minor')}`);
export const setCell = (section, id, column, value) =>
  editRow(section, id, (line) => line.split('|').with(column, ` \`${value}\` `).join('|'));
export const all =
  (...edits) =>
  (text) =>
    edits.reduce((edited, edit) => edit(edited), text);
export const rekey = (from, to) => all(swap(from, to), swap(hashOf(from), hashOf(to)));
export const lineOf = (text, start) => text.split('\n').findIndex((line) => line.startsWith(start)) + 1;
