import { join } from 'node:path';
import { type Edit, wholeFile } from './edit.js';
import consolidate from './skills/consolidate.md?raw';
import consult from './skills/consult.md?raw';
import receive from './skills/receive.md?raw';
import review from './skills/review.md?raw';

/** A skill says when to call Gainsay, and to follow its steps. The rules stay in code. */
const SKILLS = {
  review: {
    does: 'Get an independent review of a plan, a spec or a code change from other models, with Gainsay.',
    when: 'Use when the user asks for a review or a second opinion, when a hook asks for one, or to check that work is approved before a push or a merge.',
    steps: review,
  },
  consult: {
    does: 'Turn a request into a plan that other models have reviewed, with Gainsay, before any code is written.',
    when: 'Use when the user asks to consult, or wants a feature thought through and planned with them first.',
    steps: consult,
  },
  consolidate: {
    does: 'Fold review findings into a Markdown plan, its folder or a task spec (spec.json), with Gainsay.',
    when: 'Use after a plan has been reviewed, when the user wants the findings worked into it before building starts.',
    steps: consolidate,
  },
  receive: {
    does: 'Work through a code review with Gainsay, checking each claim, fixing what is real and proving the fixes.',
    when: 'Use when the user asks to address review findings, a review report or the comments on a pull request.',
    steps: receive,
  },
};

/** The skills, in an agent's settings folder. */
export function skillsIn(folder: string): Edit[] {
  return Object.entries(SKILLS).map(([skill, { does, when, steps }]) => {
    const name = `gainsay-${skill}`;
    const content = `---\nname: ${name}\ndescription: ${does} ${when}\n---\n\n${steps}`;
    return wholeFile(join(folder, 'skills', name, 'SKILL.md'), 'a skill', content);
  });
}
