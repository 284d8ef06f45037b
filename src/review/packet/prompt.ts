import type { Subject } from '../../core/subject.js';
import { TASK_SPEC_PROMPT } from '../lint/task-spec.js';
import code from '../prompts/code.md?raw';
import plan from '../prompts/plan.md?raw';
import reviewer from '../prompts/reviewer.md?raw';
import spec from '../prompts/spec.md?raw';

/** The phase of work that a subject belongs to, unless the user names one. */
export function defaultPhase(subject: Subject): string {
  if (subject.kind === 'change') return 'implement';
  const [name = '', folder = ''] = subject.path.toLowerCase().split('/').reverse();
  const isSpec = (word: string): boolean =>
    /(?:^|[^a-z])(?:specs?|specifications?|prd|requirements)(?:[^a-z]|$)/.test(word);
  if (subject.kind === 'task-spec' || folder === 'plans') return 'plan';
  return folder === 'specs' || (!/plan/.test(name) && (isSpec(name) || isSpec(folder))) ? 'specify' : 'plan';
}

/** The part that never varies comes first, where a provider's prompt cache finds it. */
export function promptFor(subject: Subject, phase: string): string {
  const document = /^spec(?:ify)?$/i.test(phase) ? spec : plan;
  const focus = { change: code, 'task-spec': TASK_SPEC_PROMPT, document }[subject.kind];
  return `${reviewer}\n${focus}`.trimEnd();
}
