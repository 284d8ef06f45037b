import { comparableBody, cycleNumber } from './cycle-file.js';
import { readCycle } from './read-cycle.js';
import { foreignId, overrideVerdict, type RecordedVerdict } from './verdict.js';

/** The verdicts that the cycle files give by themselves, in the order of their numbers. */
export function readFiledVerdicts(
  folder: string,
  files: { name: string; text: string }[],
): { filed: RecordedVerdict[]; problems: string[] } {
  const filed: RecordedVerdict[] = [];
  const problems: string[] = [];
  /** The reviews since the verdict last changed, by body. */
  const run = new Map<string, RecordedVerdict & { wrappers: number }>();
  const cycleFiles = files
    .filter(({ name }) => /^review-cycle-.*\.md$/i.test(name))
    .map((file) => ({ ...file, number: cycleNumber(file.name) ?? 0 }))
    .sort((a, b) => a.number - b.number);

  for (const { name, text, number } of cycleFiles) {
    const cycle = number > 0 ? readCycle(text) : { problem: 'its name is not of the form review-cycle-1.md' };
    if ('problem' in cycle) {
      problems.push(`${name} was left out: ${cycle.problem}.`);
      continue;
    }
    const { verdict, by, at, body, wrappers, override } = cycle;
    const words = comparableBody(text);
    if (filed.at(-1)?.verdict.verdict !== verdict) run.clear();
    const original = run.get(words);
    // A reviewer may repeat the same words. Only Spec Kitty's copy of a file also gains a frontmatter block.
    if (original && original.wrappers !== wrappers) {
      original.names.push(name);
      original.verdict.at ??= at;
      if (by && original.verdict.by === 'unknown') original.verdict.by = by;
    } else {
      const id = foreignId(folder, number, verdict, words);
      const review = {
        verdict: { foreignId: id, verdict, override: false, by: by ?? 'unknown', at, message: body, file: name },
        names: [name],
        wrappers,
      };
      run.set(words, review);
      filed.push(review);
    }
    // An approval leaves nothing to override, whatever keys it has.
    if (override && verdict === 'rejected') {
      filed.push({ verdict: overrideVerdict(folder, { ...override, file: name }), names: [] });
    }
  }
  return { filed, problems };
}
