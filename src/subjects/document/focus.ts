import type { DocumentSubject } from '../../core/subject.js';
import { CATALOGUE } from '../../formats/flywheel/catalogue.js';
import plan from './prompts/plan.md?raw';
import spec from './prompts/spec.md?raw';
import taskSpec from './prompts/task-spec.md?raw';

const SPEC_WORD = /(?:^|[^a-z])(?:specs?|specifications?|prd|requirements)(?:[^a-z]|$)/;

/** Whether a document specifies or plans, going by its name and its folder. */
export function guessPhase({ kind, path }: DocumentSubject): string {
  const [name = '', folder = ''] = path.toLowerCase().split('/').reverse();
  if (kind === 'task-spec' || folder === 'plans') return 'plan';
  const isSpec = folder === 'specs' || (!/plan/.test(name) && (SPEC_WORD.test(name) || SPEC_WORD.test(folder)));
  return isSpec ? 'specify' : 'plan';
}

export function chooseFocus({ kind }: DocumentSubject, phase: string): string {
  if (kind !== 'task-spec') return /^spec(?:ify)?$/i.test(phase) ? spec : plan;
  const names = Object.entries(CATALOGUE).map(([group, members]) => `- ${group}: ${members.join(', ')}`);
  return `${taskSpec}\n${names.join('\n')}`;
}
