import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { readSarif } from '../../../src/formats/sarif/read.ts';
import { changes, finding, model, shell } from '../../support/reviewers.js';
import { LOST_DATA, PLAN } from '../../support/samples.js';
import { plainFolder, repository } from '../../support/sandbox.js';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

async function exported(repo, ...args) {
  const log = JSON.parse((await repo.gainsay('export', ...args, '--format', 'sarif')).stdout);
  validate(log);
  expect(validate.errors).toBeNull();
  // What code scanning requires beyond the schema, from GitHub's "SARIF support for code scanning".
  const [{ tool, results }] = log.runs;
  const [text, level] = [{ text: expect.stringMatching(/\w/) }, expect.stringMatching(/^(?:error|warning|note)$/)];
  for (const rule of tool.driver.rules) {
    expect(rule).toMatchObject({
      shortDescription: text,
      fullDescription: text,
      help: text,
      defaultConfiguration: { level },
    });
  }
  for (const result of results) {
    const physicalLocation = {
      artifactLocation: { uri: expect.any(String) },
      region: { startLine: expect.any(Number) },
    };
    expect(result).toMatchObject({ level, message: text, locations: [{ physicalLocation }] });
    expect(result.partialFingerprints.primaryLocationLineHash).toMatch(/^[0-9a-f]{16}:1$/);
  }
  return log;
}

const ODD = 'src/größe #1 [a].js';
const printsOf = (log) =>
  Object.fromEntries(log.runs[0].results.map((one) => [one.properties.finding, one.partialFingerprints]));

test('a case is valid SARIF, reads back, and keeps its fingerprints when the code moves', async () => {
  const repo = repository({ 'README.md': 'A shop.\n' });
  repo.write(ODD, 'first();\nsecond();\n');
  const crash = finding('The second call crashes', {
    severity: 'blocker',
    path: ODD,
    line: 2,
    quote: 'second()',
    why: 'It has no guard.',
  });
  const critic = model(
    repo,
    'critic',
    changes(
      crash,
      finding('Nothing is tested'),
      finding('A lock is never released', { severity: 'minor', path: 'gone.js', line: 0, quote: 'lock()' }),
      finding('Is the order intended?', { severity: 'question', path: ODD, line: 1, quote: 'first()' }),
    ),
  );
  await repo.gainsay('review', '--case', 'calls', ...critic.flags);
  const first = await exported(repo, 'calls');
  expect(readSarif(first, 'log')).toMatchObject({
    tools: [{ name: 'Gainsay', complete: true }],
    results: [
      {
        title: 'The second call crashes',
        severity: 'blocker',
        path: ODD,
        line: 2,
        text: expect.stringContaining('no guard'),
      },
      { severity: 'major', line: 1, text: expect.stringContaining('named no file') },
      { severity: 'minor', path: 'gone.js', line: 1 },
      { severity: 'question', path: ODD, line: 1 },
    ],
  });

  await repo.gainsay('respond', 'calls', 'F2', '--addressed', 'Added a test.');
  await repo.gainsay('respond', 'calls', 'F3', '--rebutted', 'There is no lock.');
  repo.write(ODD, '\n\nfirst();\nsecond();\n');
  critic.will(changes({ ...crash, title: 'The second call still crashes', line: 4, repeats: 'F1' }));
  await repo.gainsay('review', '--case', 'calls', ...critic.flags);
  const second = await exported(repo, 'calls');
  const { F2: _addressed, F3: _rebutted, ...left } = printsOf(first);
  expect(printsOf(second)).toEqual(left);
  expect(Object.keys(left)).toEqual(['F1', 'F4']);
  expect(readSarif(second, 'log').results.map(({ line }) => line)).toEqual([4, 1]);
  expect(readSarif(await exported(repo, 'calls', '--round', '1'), 'log').results[0].line).toBe(2);
});

test('a round in which nobody answered is not a clean scan, and a file outside a repository has a URI', async () => {
  const folder = plainFolder();
  const path = folder.write('plan.md', PLAN);
  const critic = model(folder, 'critic', shell('exit 1'), changes(LOST_DATA));
  await folder.gainsay('review', 'plan.md', ...critic.flags);
  expect(readSarif(await exported(folder, 'plan'), 'log')).toMatchObject({ tools: [{ complete: false }], results: [] });
  await folder.gainsay('review', 'plan.md', ...critic.flags);
  expect(readSarif(await exported(folder, 'plan'), 'log').results).toMatchObject([{ path, line: 3 }]);
});
