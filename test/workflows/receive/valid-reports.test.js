import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { SEVERITIES } from '../../../src/core/review.ts';
import { actionSchema, rulingVerdictSchema } from '../../../src/core/ruling.ts';
import { readReviewReport } from '../../../src/formats/report/read/review-report.ts';
import { reviewFault, unreviewedArea } from '../../../src/workflows/receive/effects/sources/received.ts';
import { approve, changes } from '../../support/reviewers.js';
import {
  alone,
  assessed,
  CODE,
  CONTRACT,
  chain,
  challenge,
  change,
  confirmed,
  dismissed,
  fixed,
  open,
  plan,
} from './answers.js';
import { AGENT, itemsOf, simulate } from './simulation.js';

/** The long form is `RECEIVE_RUNS=300`. */
const RUNS = Number(process.env.RECEIVE_RUNS ?? 40);
const [ACTIONS, VERDICTS] = [actionSchema.options, rulingVerdictSchema.options];
const AWKWARD = [
  ...[
    'a | b',
    'Promise<void>',
    '/api/v2/users',
    'items[0]',
    '`a[0]`',
    '`',
    '`none`',
    '`no` way',
    'none',
    'tbd',
    '\\',
    ';',
    ' ',
  ],
  ...['F7', 'EC2', 'line 12', 'localhost:3000', '<script>', '&amp;', '\u001b[31m', '\u2028', '\r\n', '数据', 'words'],
  ...[
    '\n## Final State\n',
    '\n- Status: `Resolved`\n',
    'Completion: Blocked',
    'Actionable IDs: F9',
    'Re-review verdict: `Open`',
  ],
  ...['\n### C9 - Challenge to F1\n', '\n| F1 | a | b |\n', 'Issue key: x', 'Handoff status: none', '---', '\n```\n'],
];

/** Answers at random, whatever the rules say, and falls back on a plain answer if forty in a row are refused. */
function play(dice) {
  const below = (limit) => dice.next().value % limit;
  const pick = (...values) => values[below(values.length)];
  const some = (make, most) => Array.from({ length: below(most + 1) }, (_, index) => make(index));
  const say = () => [pick(...AWKWARD), ...some(() => pick(...AWKWARD), 2)].join('');
  const draft = () => ({
    kind: pick('defect', 'defect', 'test-gap'),
    severity: pick(...SEVERITIES),
    title: say(),
    text: say(),
    path: pick(null, say(), 'src/cart.js'),
    reviewers: [say()],
  });
  const items = [
    ...itemsOf(...some(draft, 5)),
    ...some(() => unreviewedArea(say(), say()), 1),
    ...some(() => reviewFault('scope', say(), say()), 1),
  ];
  const ids = items.map((_, index) => `F${index + 1}`);
  const check = (files) => ({
    exit_code: files['src/cart.js'].includes('fixed') ? pick(0, 0, 0, 1) : pick(0, 1, 1, 1),
    output: `${say()}${files['src/cart.js'].includes('fixed') ? '' : files['test/cart.js']}`,
  });
  const run = simulate(items, {
    check,
    fix: pick(true, true, true, false),
    unclaimed: some(say, 2),
    checks: pick([], [say()], [say()], [say()]),
    independent: pick(true, false),
  });
  const discoveries = () => some(() => ({ title: `On ${say()}`, evidence: `See ${say()}` }), 1);
  const asked = () =>
    [...run.step.material.find(({ title }) => title.startsWith('Findings')).text.matchAll(/^- id: (\w+)$/gm)].map(
      ([, id]) => id,
    );
  const accepted = (make, plain, whole) => {
    for (let turn = 0; turn < 40; turn++) {
      const candidate = make();
      if (run.violations(whole(candidate)).length === 0) return candidate;
    }
    return plain;
  };
  const assess = () => {
    const labels = asked();
    const chains = labels.filter((id) => items[ids.indexOf(id)].kind !== 'review-fault').map((id) => chain([id]));
    const rulings = labels.map((id) => open(id));
    chains.forEach((plain, index) => {
      const basis = () => ({
        kind: pick('requirement', 'requirement', 'owner-decision', 'code-history'),
        evidence: say(),
        citation: pick(null, CONTRACT),
      });
      const make = () =>
        chain(plain.findings, {
          trigger: say(),
          effect: say(),
          basis: basis(),
          security_critical: pick(false, true),
          gap: pick(null, null, null, say()),
        });
      chains[index] = accepted(make, plain, (one) => assessed(chains.with(index, one), ...rulings));
    });
    labels.forEach((id, index) => {
      const make = () => ({
        ...pick(
          confirmed(id, { fix: plan({ expected: say(), risks: say() }) }),
          dismissed(id, pick(...VERDICTS), {
            duplicate_of: pick(...ids),
            challenge: challenge({ counterclaim: say(), argument: say(), limits: say(), settlement: say() }),
          }),
          open(id, {
            verdict: pick(...VERDICTS),
            action: pick(...ACTIONS),
            next: say(),
            challenge: pick(null, challenge()),
            fix: pick(null, plan()),
          }),
        ),
        severity: pick(null, 'blocker', 'minor'),
        evidence: say(),
      });
      rulings[index] = accepted(make, open(id), (ruling) => assessed(chains, ...rulings.with(index, ruling)));
    });
    return { ...assessed(chains, ...rulings), discoveries: discoveries() };
  };
  const answers = {
    assess,
    reconsider: assess,
    orchestrate: () => ({ ...alone, rationale: `As ${say()}` }),
    contest: () => ({
      opinions: asked().map((finding) => ({
        finding,
        challenge_holds: pick(true, false),
        evidence: `See ${say()}`,
        citations: [CODE],
      })),
      discoveries: discoveries(),
    }),
    fix() {
      run.files['test/cart.js'] = ids.map((id) => change(id).failure_text).join('\n');
      run.files['src/cart.js'] += 'fixed';
      run.files[pick('src/cart.js', 'src/cart.js', 'test/cart.js', say())] += '.';
      const made = asked().map((id) =>
        change(id, {
          done: pick(true, true, false),
          summary: `Did ${say()}`,
          ...pick({}, { failure_text: null, no_test_reason: `As ${say()}` }),
        }),
      );
      return { ...fixed(...made), discoveries: discoveries() };
    },
    'post-review'() {
      const finding = () => ({
        ...CODE,
        quote: pick(CODE.quote, say()),
        severity: pick(...SEVERITIES),
        title: say(),
        why: say(),
        repeats: pick(null, ...ids),
      });
      return accepted(
        () => changes(...some(finding, 3)),
        approve(),
        (answer) => answer,
      );
    },
  };
  while (run.step) {
    if (run.step.kind === 'question') run.choose(pick(1, 2, null), pick('terminal', 'relayed'), say());
    else run.submit(run.step.name, answers[run.step.name](), { actor: pick(AGENT, { kind: 'host' }) });
  }
  return run;
}

test('every run that the workflow accepts renders valid reports', () => {
  const reached = new Set();
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(fc.noBias(fc.infiniteStream(fc.nat())), (dice) => {
      const run = play(dice);
      expect(run.problems()).toEqual([]);
      expect(readReviewReport(run.saved['source.md']).disagreements).toEqual([]);
      for (const text of Object.values(run.saved)) expect(markdown.render(text)).not.toMatch(/<script|<void/);
      expect(markdown.render(run.ending.text) + markdown.render(run.ending.data.reply ?? '')).not.toMatch(
        /<script|<void/,
      );
      for (const { verdict, implementation, proof } of run.ending.data.items) {
        expect(implementation === 'Verified').toBe(proof !== null);
        for (const word of [verdict, implementation, proof?.kind]) reached.add(word);
      }
      for (const word of [run.ending.data.status, ...run.tasks]) reached.add(word);
    }),
    { seed: 6, numRuns: RUNS, endOnFailure: true },
  );
  expect([...reached]).toEqual(
    expect.arrayContaining([...VERDICTS, 'proven', 'checked', 'Resolved', 'Blocked', 'reconsider', 'post-review']),
  );
});
