import { bareNode, medians, must, repository, reviewer } from './repository.js';
import { APPROVAL, changes, findings, lineOf, pathOf, sourceFiles } from './samples.js';

export function withChange(lines) {
  const repo = repository({ 'README.md': '# Shop\n' });
  repo.write(sourceFiles(lines));
  return repo;
}

export function* slowPanel() {
  const panel = ['a', 'b', 'c'].flatMap((name) => reviewer(name, changes(findings(10, 2000)), 5).flags);
  const [ms] = medians(3, () => {
    const { ms, result } = withChange(2000).run('review', '--reviewer', 'lint', ...panel);
    must(result.calls === 3 && result.outcome === 'changes', 'three reviews');
    return ms;
  });
  yield {
    measure: 'A round of three 5-second reviewers on a 2,000-line change, against 5 seconds',
    value: ms / 5000,
    limit: 1.1,
    unit: '×',
    detail: `${ms.toFixed(0)} ms`,
  };
}

export function* laterRounds() {
  const repo = withChange(5000);
  const model = reviewer('a', changes(findings(5, 5000)));
  repo.run('review', ...model.flags);
  const first = model.bytesSent();

  const fixed = Array.from({ length: 10 }, (_, line) => lineOf(0, line)).reduce(
    (text, line) => text.replace(line, line.replace('compute', 'checked')),
    sourceFiles(5000)[pathOf(0)],
  );
  repo.write({ [pathOf(0)]: fixed });
  const earlier = [1, 2, 3, 4, 5].map((number) => ({ id: `F${number}`, status: 'fixed', why: 'It is checked.' }));
  model.say({ ...APPROVAL, earlier });
  must(repo.run('review', ...model.flags).result.round === 2, 'a second round');
  const second = model.bytesSent() - first;
  yield {
    measure: 'Bytes sent in round 2 after a 10-line fix to a 5,000-line change',
    value: (100 * second) / first,
    limit: 15,
    unit: '%',
    detail: `${second} bytes against ${first}, prompts included`,
  };

  const { calls } = repo.run('review', ...model.flags).result;
  const detail = `${model.bytesSent() - first - second} bytes sent`;
  yield { measure: 'Calls for an unchanged packet', value: calls, limit: 0, unit: '', detail };
}

export function* largeRepository() {
  const files = Array.from({ length: 20_000 }, (_, file) => [
    `packages/p${file % 200}/file${file}.js`,
    `${lineOf(file, 0)}\n`.repeat(20),
  ]);
  const repo = repository(Object.fromEntries(files));
  const model = reviewer('a', APPROVAL);
  let revision = 0;
  const review = (...flags) => {
    repo.write({ [files[0][0]]: `${files[0][1]}export const revision = ${++revision};\n` });
    const { ms, result } = repo.run('review', '--reviewer', 'lint', ...model.flags, ...flags);
    must(result.calls === 1 && result.outcome === 'approved', 'an approving round');
    return ms;
  };
  const [node, reading, blind, copy] = medians(
    5,
    bareNode,
    () => review(),
    () => review('--blind'),
    repo.timeBareCopy,
  );
  for (const [how, ms, note = ''] of [
    ['with a copy of the files for reviewers', reading, `; a bare copy alone takes ${(copy / node).toPrecision(3)}×`],
    ['with `--blind`', blind],
  ]) {
    yield {
      measure: `A small change among 20,000 files, ${how}, against \`node -e 0\``,
      value: ms / node,
      limit: 30,
      unit: '×',
      detail: `${ms.toFixed(0)} ms against ${node.toFixed(0)} ms${note}`,
    };
  }
}
