import type { Requirement } from '../../core/requirements.js';
import { oneLine, sha256 } from '../../core/text.js';
import { maskCredentials } from '../../credentials/mask.js';

/** Untrusted text for a model, under a title. */
export interface Block {
  title: string;
  text: string;
}

/** Marks text as data, with its credentials masked. The closing line holds the text's own hash, so the text cannot contain it. */
export function renderBlocks(blocks: Block[]): string {
  return blocks
    .map((block) => {
      const [title, text] = [maskCredentials(block.title), maskCredentials(block.text)];
      const seal = sha256(text).slice(0, 16);
      const body = text.endsWith('\n') ? text : `${text}\n`;
      return `<<<BEGIN ${seal} ${oneLine(title).replaceAll('>>>', '> > >')}>>>\n${body}<<<END ${seal}>>>\n`;
    })
    .join('\n');
}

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
