import { isMarkdown } from '../../core/markdown.js';
import type { DocumentSubject } from '../../core/subject.js';
import type { Plan } from '../document-set/read-plan.js';
import { outline } from '../lint/outline.js';
import { readBox } from '../rules/boxes.js';
import type { Document } from './read-document.js';

/** The plan's subject as it is recorded: with the tasks that may later be ticked. This needs the Markdown parser. */
export function withOpenBoxes({ subject, documents }: Plan): Plan['subject'] {
  const files = documents.map(markDocument);
  return subject.kind === 'documents' ? { ...subject, files } : (files[0] ?? subject);
}

function markDocument({ subject, text }: Document): DocumentSubject {
  if (!isMarkdown(subject.path) || !text.includes('[ ]')) return subject;
  // A box in a code block, a comment or a quotation is an example, and changing it is an edit.
  const items = new Set(outline(text).flatMap(({ item, quoted, lines }) => (item && !quoted ? lines[0]?.line : [])));
  const boxes = text
    .split('\n')
    .map((line, at) => ({ mark: readBox(line), line: at + 1 }))
    .filter(({ mark }) => mark !== null);
  const open = boxes.flatMap(({ mark, line }, at) => (mark === ' ' && items.has(line) ? at : []));
  return open.length > 0 ? { ...subject, open_boxes: open } : subject;
}
