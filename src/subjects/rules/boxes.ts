/* Ticking a task is progress, not an edit. These rules need no Markdown parser, so that `gate` can afford them. */

const BOX = /^([ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+\[)([ xX-])(?=\](?:[ \t*]|$))/;

/** The mark in the box that opens a line, or null if it has none. The line could still be an example in a code block. */
export function readBox(line: string): string | null {
  return BOX.exec(line)?.[2] ?? null;
}

/** Clears those of the text's boxes, counted from 0, that are in `open`. No other character changes. */
export function clearBoxes(path: string, text: string, open: number[]): string {
  // Kiro marks the task that it is working on with a dash. Elsewhere a dash can mean that a task was dropped.
  const progress = /(?:^|\/)\.kiro\//.test(path) ? 'xX-' : 'xX';
  const wanted = new Set(open);
  let count = 0;
  const clear = (box: string, start: string, mark: string): string =>
    wanted.has(count++) && progress.includes(mark) ? `${start} ` : box;
  return text
    .split('\n')
    .map((line) => line.replace(BOX, clear))
    .join('\n');
}
