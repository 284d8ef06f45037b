import { isMarkdown } from '../../core/markdown.js';
import { type ChangeSubject, listFiles } from '../../core/subject.js';
import { choosePrompt as chooseDocumentPrompt, guessPhase } from '../document/choose-prompt.js';
import code from './prompts/code.md?raw';
import onlyAPlan from './prompts/only-a-plan.md?raw';

const PLAN_FOLDER = /(?:^|\/)(?:plans?|specs|proposals|rfcs?|openspec\/changes)\//i;
const PLAN_NAME =
  /(?:^|[/_. -])(?:plan|spec|specification|prd|requirements|design|proposal|tasks|rfc)(?:[_. -][^/]*)?$/i;
/** What Spec Kit, OpenSpec and Kiro keep beside a plan's Markdown. */
const COMPANION = /\/(?:contracts\/.*\.(?:ya?ml|json|graphql|gql|proto)|\.openspec\.yaml|\.config\.kiro)$/i;

/** The prompt for code, unless the change is only a plan. */
export function choosePrompt(subject: ChangeSubject, phase: string): string {
  const paths = listFiles(subject);
  const documents = paths.filter(isMarkdown);
  const isInPlan = (path: string): boolean =>
    isMarkdown(path) ? PLAN_FOLDER.test(path) || PLAN_NAME.test(path) : PLAN_FOLDER.test(path) && COMPANION.test(path);
  if (documents.length === 0 || !paths.every(isInPlan)) return code;
  return `${chooseDocumentPrompt(subject, phase === 'implement' ? guessPhase(documents) : phase)}\n${onlyAPlan}`;
}
