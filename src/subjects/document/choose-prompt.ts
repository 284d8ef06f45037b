import { listDocuments, type Subject } from '../../core/subject.js';
import { CATALOGUE } from '../../formats/flywheel/catalogue.js';
import plan from './prompts/plan.md?raw';
import several from './prompts/several.md?raw';
import spec from './prompts/spec.md?raw';
import taskSpec from './prompts/task-spec.md?raw';

const SPEC_WORD = /(?:^|[^a-z])(?:specs?|specifications?|prd|requirements)(?:[^a-z]|$)/;

/** Whether documents specify or plan, going by their names and folders. One plan among them makes them all a plan. */
export function guessPhase(paths: string[]): string {
  return paths.every(isSpecification) ? 'specify' : 'plan';
}

function isSpecification(path: string): boolean {
  const [name = '', folder = ''] = path.toLowerCase().split('/').reverse();
  if (folder === 'plans') return false;
  return folder === 'specs' || (!/plan/.test(name) && (SPEC_WORD.test(name) || SPEC_WORD.test(folder)));
}

export function choosePrompt(subject: Subject, phase: string): string {
  if (subject.kind === 'task-spec') {
    const names = Object.entries(CATALOGUE).map(([group, members]) => `- ${group}: ${members.join(', ')}`);
    return `${taskSpec}\n${names.join('\n')}`;
  }
  const prompt = /^spec(?:ify)?$/i.test(phase) ? spec : plan;
  return listDocuments(subject).length > 1 ? `${prompt}\n${several}` : prompt;
}
