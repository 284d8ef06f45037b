import type { Requirement } from '../../core/requirements.js';
import type { Block } from './blocks.js';

/** The plan that a change is held to, and the list that reviewers must answer. */
export function makePlanBlocks(documents: { path: string; text: string }[], requirements: Requirement[]): Block[] {
  const rows = requirements.map(({ id, text, ticked }) => {
    const kind = ticked === null ? '' : ticked ? ' (task, ticked)' : ' (task, not ticked)';
    return `${id}${kind}: ${text}`;
  });
  return [
    ...documents.map(({ path, text }) => ({ title: `plan: ${path}`, text })),
    { title: 'requirements', text: rows.join('\n') },
  ];
}
