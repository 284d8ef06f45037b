import { join } from 'node:path';
import { remembered } from '../../support/remembered.js';
import { model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';
import { commentsIn, DRAFT, NO_QUESTION, revision, screening } from './script.js';

export const FILES = { 'src/report.js': 'export const rows = () => [];\n', 'src/other.js': 'UNLISTED\n' };

/** The plainest result for the task with this name and text. */
function resultFor(name, text) {
  const comments = commentsIn(text);
  const ids = comments.map(({ id }) => id);
  return { inquire: NO_QUESTION, draft: DRAFT, screen: screening(comments), revise: revision(ids) }[name];
}

/** A repository, a reviewer that gives `replies`, and the means to be the host through the real command. */
export function hosting(...replies) {
  const repo = repository(FILES);
  return hostIn({ repo, reviewer: model(repo, 'a', ...replies), last: null });
}

function hostIn({ repo, reviewer, last }) {
  const it = {
    repo,
    reviewer,
    state: repo.at(repo.home),
    file: (name, slug = 'add-csv-export') => join(repo.home, '.consultant', slug, name),
    /** The latest output that had a step. */
    last,
    async run(args, input) {
      const { json, code } = await repo.run([...args, '--json'], { input });
      if (json.step) it.last = json;
      return { ...json, code };
    },
    consult: (...args) => it.run(['consult', ...args, ...reviewer.flags]),
    submit: (result) => it.run(['submit', it.last.case, '-', '--step', it.last.step.id], JSON.stringify(result)),
    answer: (words) => it.run(['answer', it.last.case, words, '--step', it.last.step.id]),
    /** Does tasks up to the next question or the end. */
    async work() {
      let result = it.last;
      while (result.step.kind === 'task') {
        result = await it.submit(resultFor(result.step.id.split('-')[0], result.step.text));
        if (result.error) throw new Error(result.error.message);
      }
      return result;
    },
    async toGate(...flags) {
      await it.consult('Add CSV export', ...flags);
      return it.work();
    },
  };
  return it;
}

/** `remembered`, for a set-up that gives a host. A host keeps its `last` output, so each test needs a new one. */
export function rememberedHost(setUp) {
  const setUpOnce = remembered(setUp);
  return async (...args) => hostIn(await setUpOnce(...args));
}

/** A host that has been handed its first task. */
export const hostingAtStart = rememberedHost(async (...flags) => {
  const it = hosting();
  await it.consult('Add CSV export', ...flags);
  return it;
});

/** A host that has drafted the plan, and waits at the first review gate. `reviewer.will` gives the replies. */
export const hostingAtGate = rememberedHost(async (...flags) => {
  const it = await hostingAtStart(...flags);
  await it.work();
  return it;
});
