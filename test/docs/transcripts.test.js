import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { addStandInSandbox } from '../support/proof.js';
import { plainFolder, programPath } from '../support/sandbox.js';
import { blocksOf, inProject } from './pages.js';
import { withGainsay, withProgram } from './settings.js';

/* Types the commands of a page's `console` blocks into one shell, and compares what they print with what the page shows. */

const SEPARATOR = '--- next command ---';

function listCommands(page) {
  return blocksOf(page, 'console')
    .flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((entry) => {
      const [command, ...shown] = entry.trimEnd().split('\n');
      return { command, shown };
    });
}

/** `…` stands for any lines. Commit ids differ on every run, and a test runner's own lines differ between Node versions. */
function toPattern(shown) {
  const parts = shown.map((line) => {
    if (line === '…') return '(?:.*\\n)*?';
    if (line.startsWith('    │')) return '(?:    │.*\\n)+';
    return `${line.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\b[0-9a-f]{7}\b/, '[0-9a-f]{7}')}\\n`;
  });
  return new RegExp(`^${parts.join('')}$`);
}

function installedMachine() {
  const folder = plainFolder();
  addStandInSandbox(folder);
  for (const tool of ['cp', 'tail']) symlinkSync(programPath(tool), `${folder.bin}/${tool}`);
  withGainsay(folder);
  withProgram(folder, 'npm', `echo '${folder.base}'`);
  symlinkSync(inProject(''), `${folder.base}/gainsay`);
  folder.write(`${folder.home}/.gitconfig`, '[user]\nname = Test\nemail = test@example.com\n');
  return folder;
}

async function expectTranscript(folder, commands) {
  const script = commands.map(({ command }) => `${command}\necho '${SEPARATOR}'`).join('\n');
  const { stdout, stderr } = await promisify(execFile)('bash', ['-c', script], { cwd: folder.dir, env: folder.env });
  const outputs = stdout.split(`${SEPARATOR}\n`);
  for (const [at, { command, shown }] of commands.entries())
    expect(outputs[at], `${command}\n${stderr}`).toMatch(toPattern(shown));
}

test('the tutorial prints what it shows', async () => {
  const commands = listCommands('docs/tutorial.md');
  expect(commands.length).toBeGreaterThan(10);
  await expectTranscript(installedMachine(), commands);
});

test("the README's run prints what it shows", async () => {
  const folder = installedMachine();
  const recorded = (name) => `cmd:cat '${inProject(`examples/shop/recorded-${name}.json`)}'`;
  const config = { reviewers: { recorded: recorded('review') }, panel: ['recorded'], author: recorded('reproduction') };
  folder.write(`${folder.home}/.config/gainsay/config.yaml`, JSON.stringify(config));
  const makeChange = listCommands('docs/tutorial.md').slice(0, 5);
  const [review, prove] = listCommands('README.md');
  await expectTranscript(folder, [
    ...makeChange,
    review,
    { command: 'cp "$EXAMPLES/shop/fix/cart.cjs" .', shown: [] },
    prove,
  ]);
});
