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
