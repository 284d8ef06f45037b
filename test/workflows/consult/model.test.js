import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DRAFT, NO_QUESTION, question, revision, screening } from './script.js';
import { fresh, REQUEST, sitting } from './sitting.js';

/** The long form is `CONSULT_RUNS=300`. */
const CONSULTATIONS = Number(process.env.CONSULT_RUNS ?? 30);
const SHAPE = /^---\n\*\*Question (\d+): .+\*\*\n\n.+\n\n1\. .+ \(Recommended\)\n(?:\d\. .+\n)*\d\. Other — .+\n---$/;
const SAVED = [
  ...['Brief', 'Known knowns', 'Unknown knowns', 'Known unknowns', 'Unknown unknowns', 'Decisions', 'Next step'].map(
    (title) => `## ${title}\n`,
  ),
  ...[
    'Stop policy',
    'Score target',
    'Maximum automatic reviews',
    'Reviews completed',
    'Latest rating',
    'Latest verdict',
  ].map((field) => `- ${field}: `),
  ...[
    'Unresolved actionable comments',
    'Pending human decision',
    'Stop reason',
    'Final comments applied without another review',
  ].map((field) => `- ${field}:`),
];

/** Plays one consultation. `model` is kept from what the client said and the reviewers gave, never from the state. */
function play(dice, reached) {
  let [rolls, serial] = [0, 0];
  const roll = (sides) => dice[rolls++ % dice.length] % sides;
  const pick = (...choices) => choices[roll(choices.length)];
  const model = {
    target: pick(3, 4, 5, 5, 'zero-comments'),
    allowed: 1 + roll(3),
    completed: 0,
    questions: 0,
    latest: null,
  };
  Object.assign(model, { approved: false, undecided: 0, accepted: false, words: [REQUEST], edits: [], applied: [] });
  const met = () =>
    model.target === 'zero-comments' ? model.latest.titles.length === 0 : model.latest.rating >= model.target;
  const expectSaved = () => {
    for (const part of SAVED) expect(it.record).toContain(part);
    expect(it.record).toContain(`- Reviews completed: ${model.completed}\n`);
  };

  function panel(plan) {
    expectSaved();
    expect(model.approved, 'a gate was approved, and nothing added since').toBe(true);
    expect(model.undecided).toBe(0);
    expect(model.completed).toBeLessThan(model.allowed);
    expect(plan).toBe(it.plan);
    if (roll(6) === 0) return null;
    const titles = Array.from({ length: pick(0, 1, 1, 1, 2, 2, 3) }, () => (roll(7) === 0 ? 'Who decides?' : 'A gap'));
    model.latest = { titles, rating: titles.length === 0 ? pick(4, 5) : 1 + roll(5) };
    Object.assign(model, { completed: model.completed + 1, applied: [] });
    if (titles.length === 0 || met()) model.approved = false;
    return [model.latest.rating, ...titles];
  }

  function work() {
    const comments = it.comments();
    const ids = comments.map(({ id }) => id);
    if (it.step.name === 'inquire')
      return it.submit(roll(3) === 0 ? question(`What about part ${serial++}?`) : NO_QUESTION);
    if (it.step.name === 'draft') return it.submit(DRAFT);
    if (it.step.name === 'revise') {
      expect(model.undecided).toBe(0);
      model.applied = [...new Set([...model.applied, ...ids])];
      return it.submit(revision(ids, `Revision ${serial++}.`));
    }
    const result = screening(comments, roll(8) === 0 ? ids.slice(0, 1) : []);
    model.undecided = result.decisions.length;
    if (model.undecided > 0) model.approved = false;
    return it.submit(result);
  }

  function answer() {
    const { options, title } = it.step.question;
    const { name } = it.step;
    reached.add(name);
    expect(Number(SHAPE.exec(it.text)?.[1])).toBe(++model.questions);
    expect(it.record).toContain(`Next question number: ${model.questions}\n`);
    expect(options.length + 1).toBeLessThanOrEqual(name === 'limit' ? 5 : 4);
    expect(name === 'decision').toBe(model.undecided > 0);
    if (name === 'decision')
      expect(it.text).toMatch(/1\. Resolve.*2\. Explicitly accept.*3\. Exit without handoff.*4\. Other/s);
    if (name === 'limit') {
      expect(model.completed).toBeGreaterThanOrEqual(model.allowed);
      expect(options.map((option) => option.text.split(' ')[0]).sort()).toEqual([
        'Accept',
        'Authorize',
        'Exit',
        'Lower',
      ]);
    }

    if (name !== 'setting' && roll(6) === 0) {
      const words = `1, and also \`\`\` point ${serial++}`;
      Object.assign(model, {
        approved: false,
        undecided: Math.max(model.undecided - 1, 0),
        words: [...model.words, words],
      });
      return it.answer(words);
    }
    const choice = name === 'gate' && roll(4) > 0 ? 1 : 1 + roll(options.length);
    const option = options[choice - 1].text;
    if (name === 'gate' && choice === 1) {
      // Approving a gate at the limit, which only a changed target brings up, authorises one review.
      if (model.completed >= model.allowed) expect(model.retargeted).toBe(true);
      Object.assign(model, {
        approved: true,
        retargeted: false,
        allowed: Math.max(model.allowed, model.completed + 1),
      });
    }
    if (name === 'decision' && choice < 3) model.undecided--;
    if (/accept/i.test(option)) model.accepted = true;
    if (title.includes('more reviews')) model.allowed += Number.parseInt(option, 10);
    if (title.includes('stop policy'))
      Object.assign(model, { target: Number(/\d/.exec(option)) || 'zero-comments', retargeted: true });
    model.exited = option.startsWith('Exit');
    return it.answer(String(choice));
  }

  const settings = [
    { kind: 'target', given: String(model.target) },
    { kind: 'maximum', given: String(model.allowed) },
  ];
  const it = sitting(fresh(settings), panel);
  for (let turns = 0; it.step && turns < 40; turns++) {
    expectSaved();
    if (roll(10) === 0) {
      const { name } = it.step;
      it.restart();
      // A question that follows up an option starts again from that option's question.
      if (!['addition', 'setting', 'retry'].includes(name)) expect(it.step.name).toBe(name);
      if (!it.step) break;
    }
    if (it.plan && roll(15) === 0) {
      model.edits.push(`By hand ${serial++}.`);
      it.plan += `\n${model.edits.at(-1)}\n`;
      reached.add('edit');
    }
    const edits = model.edits.length;
    const dispatches = it.dispatches.length;
    if (it.step.kind === 'task') work();
    else answer();
    if (edits > (model.editsSeen ?? 0)) expect(it.dispatches).toHaveLength(dispatches);
    model.editsSeen = edits;
    for (const edit of model.edits) expect(it.plan).toContain(edit);
    const points = it.plan?.match(/Handle point \d+/g) ?? [];
    expect(new Set(points).size, 'each comment is applied once').toBe(points.length);
  }
  if (!it.ending) return;

  const { stop_reason: reason, handoff, applied_comments: applied } = it.ending.data;
  reached.add(reason);
  expectSaved();
  expect(handoff === null).toBe(model.exited);
  if (model.exited) return;
  expect(model.undecided).toBe(0);
  expect(
    { approved: model.latest.titles.length === 0, 'target-met': met(), 'risk-accepted': model.accepted }[reason],
  ).toBe(true);
  for (const words of model.words) expect(it.plan).toContain(words);
  if (reason === 'target-met') expect(applied.map(({ id }) => id)).toEqual(model.applied);
  const pass = it.plan === it.dispatches.findLast(Boolean) ? 'pass: none was made' : 'intentionally not re-reviewed';
  for (const part of it.text.split('## Handoff')) {
    for (const fact of [
      '/state/export/plan.md',
      `rating: ${model.latest.rating}/5`,
      'Target: stop',
      'Stop reason: the',
      pass,
    ]) {
      expect(part).toContain(fact);
    }
    for (const { id } of applied) expect(part).toContain(`${id}: `);
  }
}

test("the Consultant's quality checks hold under random answers, ratings, edits and restarts", () => {
  const reached = new Set();
  const dice = fc.array(fc.noBias(fc.nat(839)), { minLength: 200, maxLength: 200 });
  fc.assert(
    fc.property(dice, (rolls) => play(rolls, reached)),
    { seed: 4, numRuns: CONSULTATIONS, endOnFailure: true },
  );
  expect([...reached].sort().join(' ')).toBe(
    'addition approved decision edit exited gate limit question retry risk-accepted setting target-met',
  );
});
