/* Generated subjects and replies. */

export const APPROVAL = { verdict: 'approve', rating: 5, summary: 'Sound.', findings: [] };

export const changes = (findings) => ({ verdict: 'changes', rating: 2, summary: 'Not yet.', findings });

const LINES_PER_FILE = 100;

export const pathOf = (file) => `src/area${file % 10}/module${file}.js`;
export const lineOf = (file, line) =>
  `export const value${file}x${line} = compute(${line}, 'input of module ${file}');`;

/** New source files with this many lines in all. */
export function sourceFiles(lines) {
  const text = (file) => Array.from({ length: LINES_PER_FILE }, (_, line) => `${lineOf(file, line)}\n`).join('');
  return Object.fromEntries(Array.from({ length: lines / LINES_PER_FILE }, (_, file) => [pathOf(file), text(file)]));
}

/** Findings on the first `lines` lines of `sourceFiles`. They share some words and differ in others, as real ones do. */
export function findings(count, lines) {
  return Array.from({ length: count }, (_, at) => {
    const place = Math.floor((at * lines) / count);
    const [file, line] = [Math.floor(place / LINES_PER_FILE), place % LINES_PER_FILE];
    return {
      title: `value${file}x${line} trusts input${at} without checking limit${at}`,
      severity: 'major',
      path: pathOf(file),
      line: line + 1,
      quote: lineOf(file, line),
      why: `A caller that passes request${at} overflows buffer${at} and loses record${at}.`,
      fix: `Check limit${at} first.`,
    };
  });
}
