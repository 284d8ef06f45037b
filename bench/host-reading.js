// Measures how much a host reads in one scripted consultation: seven questions, then a review, a revision and a second
// review. Usage: npm run bench:reading -- [PATH/TO/cli.js] [--json]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { DRAFT, NO_QUESTION, question, reply, revision } from '../test/workflows/consult/script.js';

const args = process.argv.slice(2);
const cli = resolve(args.find((arg) => arg !== '--json') ?? 'dist/cli.js');
const flags = args.filter((arg) => arg === '--json');
const home = mkdtempSync(join(tmpdir(), 'gainsay-reading-'));
const options = { cwd: join(home, 'project'), env: { PATH: process.env.PATH, HOME: home }, encoding: 'utf8' };
mkdirSync(join(options.cwd, 'src'), { recursive: true });
writeFileSync(join(options.cwd, 'src/report.js'), 'export const rows = () => [];\n');
writeFileSync(join(home, 'first'), reply(3, 'REVISE', ['No header row']));
writeFileSync(join(home, 'second'), reply(5, 'APPROVED'));
execFileSync('git', ['init', '--quiet'], options);

let bytes = 0;
function run(words, result) {
  const { stdout, stderr, status } = spawnSync('node', [cli, ...words, ...flags], {
    ...options,
    input: JSON.stringify(result),
  });
  if (status !== 0 && status !== 4) throw new Error(stdout + stderr);
  bytes += Buffer.byteLength(stdout);
  return { stdout, step: /--step ([\w.-]+)/.exec(stdout)?.[1] };
}

const reviewer = `cmd:cat >/dev/null; cat ${home}/first; cp ${home}/second ${home}/first`;
let { step, stdout } = run(['consult', 'Add CSV export', '--slug', 'csv', '--author', 'host', '--reviewer', reviewer]);
const topics = ['separator', 'encoding', 'date format', 'file name', 'row order', 'size limit', 'header'];
while (step) {
  const name = step.split('-')[0];
  const topic = name === 'inquire' && topics.shift();
  const revised = revision(['F1']);
  // A version whose edits do not name their findings refuses the field.
  if (!stdout.includes('"for"')) delete revised.edits[0].for;
  const result = {
    inquire: topic ? question(`Which ${topic} should the export use?`) : NO_QUESTION,
    draft: DRAFT,
    screen: { self_resolvable: ['F1'], decisions: [] },
    revise: revised,
  }[name];
  ({ step, stdout } = run([...(result ? ['submit', 'csv', '-'] : ['answer', 'csv', '1']), '--step', step], result));
}
rmSync(home, { recursive: true });
console.log(`${bytes} bytes`);
