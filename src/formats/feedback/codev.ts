import type { FeedbackTarget } from '../../core/events.js';

/** A project in a Codev layout, where one title names a spec, a plan and a review. */
export interface CodevProject {
  /** The `codev` folder, with its closing slash. */
  folder: string;
  title: string;
}

export function findCodevProject(path: string): CodevProject | null {
  const [, folder, title] = /^((?:.*\/)?codev\/)(?:specs|plans|reviews)\/([^/]+)\.md$/.exec(path) ?? [];
  return folder && title ? { folder, title } : null;
}

/** A phase other than these is one of the plan's own, and its feedback goes to the plan. */
const FOLDERS: Record<string, string> = { specify: 'specs', spec: 'specs', review: 'reviews' };

export function codevTarget({ folder, title }: CodevProject, phase: string, shape: FeedbackTarget['shape']): string {
  const named = Object.hasOwn(FOLDERS, phase.toLowerCase()) ? FOLDERS[phase.toLowerCase()] : 'plans';
  return `${folder}${shape === 'review-file' ? 'reviews' : named}/${title}.md`;
}
