import { readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { alter, eventWith, LEDGER } from '../ledger/clones.js';
import { remembered } from '../support/remembered.js';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { programPath, repository } from '../support/sandbox.js';

/* With this many cases in one place, commands go by the briefs that were noted, and leave most cases unread. */

/** How many follow the early cases. Briefs are noted from the ninth case on. */
const CASES = 8;
const NOTES = '.git/gainsay/briefs';
const version = (number) => `exports.total = ${number};\n`;
const kinds = ({ in_the_way }) => in_the_way.map(({ kind, case: kase }) => `${kind} ${kase}`);

const trunk = () => repository({ 'total.js': version(0), 'old.js': version(0), 'gainsay.yaml': 'feedback: off\n' });

/** Each case changes total.js on `main`, and is reviewed and committed. The last edit is reviewed and uncommitted. */
async function addCases(repo, reply) {
  const { flags } = model(repo, 'critic', reply);
  for (let number = 1; number <= CASES; number++) {
    if (number > 1) repo.commit();
    repo.write('total.js', version(number));
    await repo.gainsay('review', '--new', ...flags);
  }
  return flags;
}

/** Case `early` was given up with a finding open, a person approved `finished`, and the rest passed with a minor finding. */
const busyTrunk = remembered(async () => {
  const repo = trunk();
  repo.write('old.js', version(1));
  const wrong = finding('The total is wrong', { path: 'old.js', line: 1 });
  await repo.gainsay('review', '--case', 'early', ...model(repo, 'strict', changes(wrong)).flags);
  repo.git('checkout', '--', 'old.js');

  repo.write('sound.js', version(1));
  await repo.gainsay('review', '--case', 'finished', '--reviewer', 'lint');
  await repo.gainsay('verdict', 'finished', 'approve', '--message', 'Sound enough');
  repo.commit();

  const nit = finding('The total has no unit', { severity: 'minor', path: 'total.js', line: 1 });
  return { repo, flags: await addCases(repo, approve({ findings: [nit] })) };
});

test('a finished case is not read again, and its open minor finding does not come back', async () => {
  const { repo, flags } = await busyTrunk();
  repo.commit();
  repo.write('total.js', version('next'));
  await repo.gainsay('gate');

  rmSync(repo.path('../bin/git'));
  const spy = `#!/bin/sh\ncase "$*" in *cat-file*) sed "w ${repo.base}/read-$$" | ${programPath('git')} "$@";; *) exec ${programPath('git')} "$@";; esac\n`;
  repo.write('../bin/git', spy, { mode: 0o755 });
  expect(kinds(await repo.json('gate'))).toEqual(['unreviewed null']);
  const asked = readdirSync(repo.base).flatMap((name) => (name.startsWith('read-') ? repo.read(`../${name}`) : []));
  // The latest case says what was edited, and the next name must be seen to be free.
  expect(asked.join('').match(/:cases\/\w\w\/\w+/g)).toHaveLength(2);

  expect(await repo.json('review', ...flags)).toMatchObject({ code: 0, case: `main-${CASES + 1}` });
});

test('an early rejection by a person stands until a person approves, and then stays set aside', async () => {
  const repo = trunk();
  repo.write('old.js', version(1));
  await repo.gainsay('review', '--case', 'early', '--reviewer', 'lint');
  await repo.gainsay('verdict', 'early', 'reject', '--message', 'Not on the trunk');
  repo.commit();
  const flags = await addCases(repo, approve());
  expect(repo.exists(NOTES)).toBe(true);
  expect(kinds(await repo.json('gate'))).toContain('rejected-by-person early');
  await repo.gainsay('verdict', `main-${CASES}`, 'approve', '--message', 'Now it may');
  for (const number of [20, 21]) {
    repo.commit();
    repo.write('total.js', version(number));
    await repo.gainsay('review', ...flags);
  }
  expect(await repo.json('gate')).toMatchObject({ open: true });
});

test('an early finding comes back when its work is taken up again', async () => {
  const { repo } = await busyTrunk();
  expect((await repo.json('gate')).open).toBe(true);
  repo.commit();
  repo.write('old.js', version(2));
  expect((await repo.json('gate')).in_the_way).toContainEqual(
    expect.objectContaining({ case: 'early', finding: 'F1' }),
  );
});

test('damage to a case that was noted as finished closes the gate, and damaged notes do not', async () => {
  const { repo } = await busyTrunk();
  expect((await repo.json('gate')).open).toBe(true);
  const [notes] = readdirSync(repo.path(NOTES));
  repo.write(`${NOTES}/${notes}`, '{"version":');
  expect((await repo.json('gate')).open).toBe(true);

  const { path, text } = eventWith(repo, 'Sound enough');
  alter(repo, LEDGER, { [path]: text.replace('Sound', 'Good') });
  expect(await repo.json('gate')).toMatchObject({ open: false, state: 'damaged', case: 'finished' });
});
