import { sha256 } from '../../../src/core/text.js';
import { namedReferences } from '../../../src/workflows/consult/flow/references.js';
import { applySettings, newConsultation } from '../../../src/workflows/consult/flow/state.js';
import { consult } from '../../../src/workflows/consult/flow/workflow.js';
import { advance } from '../../../src/workflows/steps/advance.js';
import { decide, renderQuestion } from '../../../src/workflows/steps/question.js';
import { commentsIn, DRAFT, NO_QUESTION, revision, screening } from './script.js';

export const REQUEST = 'Add CSV export';

export function fresh(settings = [], request = REQUEST) {
  const state = newConsultation({ folder: '/state/export', territory: '/repo', request });
  applySettings(state, settings);
  return state;
}

/**
 * The workflow over files in memory. Every step is reached by replaying the records from the start, as after a kill.
 * `panel()` gives each review as `[rating, ...titles]`, or null for a failure. A title with "?" needs the client.
 */
export function sitting(input, panel) {
  let [start, steps, findings] = [input, new Map(), 0];
  const problemOf = (name) => (/^references\/src\//.test(name) ? null : `${name} is missing.`);
  const edited = (known) => (it.plan !== null && it.plan !== known ? it.plan : null);
  const effects = {
    findEdit: ({ known }) => edited(known),
    savePlan({ text, known }) {
      if (it.plan !== text && edited(known) !== null) return it.plan;
      it.plan = text;
      return null;
    },
    savePacket({ plan }) {
      const problems = namedReferences(plan).flatMap((name) => problemOf(name) ?? []);
      return problems.length > 0 ? { problems } : { path: `packets/${sha256(plan).slice(0, 10)}.md`, references: {} };
    },
    inspectCase: () => ({ label: null, lastOutcome: null, open: [], decided: [], gateOpen: false, obstacles: [] }),
    runPanel({ plan }) {
      const given = panel(plan);
      it.dispatches.push(plan);
      if (!given) return { failures: ['a: quota exceeded'], review: null };
      const [rating, ...titles] = given;
      const comments = titles.map((title) => ({
        id: `F${++findings}`,
        title,
        detail: '',
        needsPerson: title.includes('?'),
      }));
      const verdict = comments.some((one) => one.needsPerson) ? 'BLOCKERS' : titles.length > 0 ? 'REVISE' : 'APPROVED';
      return {
        failures: [],
        review: { reviewers: ['a'], rating, verdict, count: titles.length, findings: comments, notes: ['A note.'] },
      };
    },
  };

  function record(step, result) {
    steps.set(step.id, { result: structuredClone(result), actor: { kind: 'host' }, at: '', question: step.question });
  }

  function settle() {
    for (;;) {
      it.state = structuredClone(start);
      const { outputs, pending, ending } = advance(consult(it.state), { number: 1, steps });
      for (const output of outputs) {
        if (output.kind === 'render') it.record = output.input.text;
        else it.notices.push(output.text);
      }
      const [step] = pending;
      if (step?.kind !== 'action') {
        return Object.assign(it, { step, ending, text: step?.question ? renderQuestion(step.question) : ending?.text });
      }
      record(step, effects[step.name](step.input));
    }
  }

  const it = {
    plan: input.plan,
    record: '',
    notices: [],
    dispatches: [],
    comments: () => commentsIn(it.step.material.map(({ text }) => text).join('\n')),
    violations: (result) => it.step.check?.(it.step.schema.parse(result), { referenceProblem: problemOf }) ?? [],
    submit(result) {
      const violations = it.violations(result);
      if (violations.length > 0) throw new Error(violations.join('\n'));
      record(it.step, result);
      return settle();
    },
    answer(words) {
      record(it.step, decide(it.step.question, words, 'terminal'));
      return settle();
    },
    /** Answers with the number of the option that matches. */
    choose: (pattern) =>
      it.answer(String(it.step.question.options.findIndex((option) => pattern.test(option.text)) + 1)),
    /** Does the author's tasks in the plainest way, up to the next question or the end. */
    work() {
      while (it.step?.kind === 'task') {
        const ids = it.comments().map(({ id }) => id);
        it.submit(
          { inquire: NO_QUESTION, draft: DRAFT, screen: screening(it.comments()), revise: revision(ids) }[it.step.name],
        );
      }
      return it;
    },
    /** A new run from the saved state, as `--resume` starts one to change a setting. */
    restart(settings = []) {
      [start, steps] = [{ ...structuredClone(it.state), exited: false }, new Map()];
      applySettings(start, settings);
      return settle();
    },
  };
  return settle();
}

/** A consultation at its first review gate, whose reviews will be these. */
export function atGate(reviews, settings) {
  return sitting(fresh(settings), () => reviews.shift()).work();
}
