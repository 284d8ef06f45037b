import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addStandInSandbox, reproduction } from '../../support/proof.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

/*
 * Random histories through the real command. The oracle below knows nothing of Gainsay's code: it keeps its own list of
 * what was raised and rejected, by the rules that docs/verdicts.md gives.
 */

const SEED = Number(process.env.GATE_SEED ?? 12);
const HISTORIES = Number(process.env.GATE_HISTORIES ?? 10);
const TITLES = [
  'Overflow in totals',
  'Leaked handle',
  'Unescaped query',
  'Missing rollback',
  'Stale cache',
  'Lost wakeup',
];

/** What a step gives if it found nothing to do, so that it ran no command and changed no file. */
const IDLE = Symbol('idle');

const caseName = fc.constantFrom('feat', 'feat', 'feat', 'second', 'third');
const review = fc.record({
  do: fc.constant('review'),
  case: caseName,
  raises: fc.constantFrom(null, null, null, null, 'major', 'minor', 'person'),
  earlier: fc.constantFrom('silent', 'stands', 'fixed', 'withdrawn', 'withdrawn'),
});
const step = fc.oneof(
  { weight: 6, arbitrary: review },
  { weight: 3, arbitrary: fc.record({ do: fc.constant('edit'), to: fc.nat(2) }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant('respond'), answer: fc.constantFrom('addressed', 'rebutted') }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('decide') }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('prove'), fixedIn: fc.nat(2) }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('receive'), case: caseName }) },
  {
    weight: 2,
    arbitrary: fc.record({
      do: fc.constant('verdict'),
      case: caseName,
      given: fc.constantFrom('reject', 'approve', 'override'),
    }),
  },
);

/** What must keep the gate closed. It errs only one way: whatever it lists is surely in the way. */
function oracle() {
  const serious = [];
  const approved = new Set();
  const state = { content: 0, rejected: false, rejectedContents: new Set() };
  // A finding binds the content that it was raised on, and every content that was not approved before it.
  const raise = (one) => serious.push({ ...one, on: state.content, spares: new Set(approved), answered: false });
  const inTheWay = (one) =>
    (one.on === state.content || one.outside || !one.spares.has(state.content)) &&
    !one.approvedOver?.has(state.content) &&
    (one.person ? !one.decided && !one.letGo : !one.letGo);
  // Every round reruns reproductions, but a person's approval does not: that leaves a content where its last run did.
  const stillFails = ({ runs, overridden }) =>
    runs && !overridden && (runs.get(state.content) ?? runs.get('last')) === 'fails';
  return {
    state,
    failing: () => serious.filter(stillFails),
    serious,
    raise,
    approve: () => approved.add(state.content),
    reasons: () => [
      ...(approved.has(state.content) ? [] : ['no approval']),
      ...(state.rejected || state.rejectedContents.has(state.content) ? ['rejected by a person'] : []),
      ...serious.filter(inTheWay).map(({ title }) => title),
      ...serious.filter(stillFails).map(({ title }) => `${title} still fails`),
    ],
  };
}

/** Their words depend on which case is speaking. */
const listObstacles = ({ in_the_way }) => in_the_way.map(({ text: _, ...obstacle }) => obstacle);

/** For a case that has just seen the content that `gate` was asked about. */
async function expectStatusToAgree(repo, name, gate, story) {
  const [alone, { cases }] = [await repo.json('status', name), await repo.json('status')];
  expect([alone.standing, listObstacles(alone)], story).toEqual([gate.state, listObstacles(gate)]);
  expect(alone, story).toMatchObject(cases.find((listed) => listed.case === name));
}

/** Does what the gate says, with a reviewer who lets everything go, until it opens. It must never send us in a circle. */
async function followAdvice(repo, critic, story) {
  const earlier = TITLES.map((_, at) => ({ id: `F${at + 1}`, status: 'withdrawn', why: '' }));
  critic.will(approve({ earlier }));
  const followed = [];
  for (let gate = await repo.json('gate'); !gate.open; gate = await repo.json('gate')) {
    const { action, command } = gate.next;
    // Only a fix ends a failing reproduction.
    if (action === 'prove') return;
    const situation = JSON.stringify([
      command,
      gate.in_the_way.map(({ kind, case: name, finding }) => [kind, name, finding]),
    ]);
    expect(followed, story).not.toContain(situation);
    followed.push(situation);
    const [, ...words] = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    await repo.gainsay(...words, ...(action === 'review' ? critic.flags : []));
  }
}

async function play(steps, seen) {
  const repo = repository({ 'gainsay.yaml': 'feedback: off\npolicy:\n  max_rounds: 99\n' });
  repo.git('checkout', '-qb', 'feat');
  const write = (content) => repo.write('a.js', `exports.version = ${content};\n`);
  write(0);
  const critic = model(repo, 'critic', approve());
  const { state, serious, raise, reasons, ...known } = oracle();
  const titles = [...TITLES];
  addStandInSandbox(repo);
  const author = model(repo, 'author', reproduction());
  const rerun = (one) => {
    const result = one.fixedIn === state.content ? 'passes' : 'fails';
    one.runs.set(state.content, result).set('last', result);
    if (result === 'passes') Object.assign(one, { answered: 'addressed', letGo: true });
  };
  const label = ({ findings }, title) => findings.find((one) => one.title === title).id;

  const actions = {
    edit({ to }) {
      if (to === state.content) return IDLE;
      state.content = to;
      write(to);
    },
    async review({ case: name, raises, earlier }) {
      for (const one of serious.filter(({ runs }) => runs)) rerun(one);
      const title = raises && titles.shift();
      const severity = raises === 'major' ? 'major' : 'minor';
      const raised = title ? [finding(title, { severity, needs_person: raises === 'person' })] : [];
      const own = serious.filter((one) => one.case === name);
      const said = earlier === 'silent' ? [] : own.map(({ id }) => ({ id, status: earlier, why: '' }));
      const isSerious = title && raises !== 'minor';
      critic.will({ ...(isSerious ? changes(...raised) : approve({ findings: raised })), earlier: said });
      const result = await repo.json('review', '--fresh', '--case', name, ...critic.flags);
      expect(result.outcome === 'approved' || result.next !== null || result.gate_open).toBe(true);
      for (const one of serious) {
        const status = own.includes(one) ? earlier : 'silent';
        const isEdited = one.on !== state.content;
        if (status === 'stands') Object.assign(one, { answered: false, held: true });
        else if (one.person) one.letGo ||= isEdited && (status === 'fixed' || one.answered === 'addressed');
        else one.letGo ||= Boolean(one.answered) || (status !== 'silent' && (isEdited || one.outside || one.held));
      }
      if (isSerious) raise({ case: name, title, id: label(result, title), person: raises === 'person' });
      else known.approve();
      return result;
    },
    async respond({ answer }) {
      if (serious.length === 0) return IDLE;
      for (const one of serious) {
        await repo.gainsay('respond', one.case, one.id, `--${answer}`, 'See the change');
        one.answered = answer;
      }
    },
    /** Reproduces the latest finding that a round raised, with a test that passes on one content alone. */
    async prove({ fixedIn }) {
      // A case's unfinished run of `receive` would have to end first.
      const isBusy = (name) => serious.some((other) => other.outside && other.case === name);
      const one = serious.findLast((other) => !isBusy(other.case));
      if (!one) return IDLE;
      if (!one.runs)
        Object.assign(one, { fixedIn: fixedIn === one.on ? 3 : fixedIn, runs: new Map([[one.on, 'fails']]) });
      const script = `if (!process.argv[2] && require('../a.js').version !== ${one.fixedIn}) throw new Error('wrong difference');`;
      const { findings } = await repo.json(
        'prove',
        one.case,
        one.id,
        '--author',
        author.will(reproduction(script)).spec,
      );
      rerun(one);
      expect(findings[0].proof).toBe(one.fixedIn === state.content ? 'proven' : 'reproduced');
    },
    async decide() {
      const choices = serious.filter(({ person }) => person);
      if (choices.length === 0) return IDLE;
      for (const one of choices) {
        await repo.gainsay('decide', one.case, one.id, 'Go ahead');
        one.decided = true;
      }
    },
    async receive({ case: name }) {
      const title = titles.shift();
      if (!title) return IDLE;
      const results = [{ ruleId: title, level: 'error', message: { text: title } }];
      const log = repo.write(
        '../scan.sarif',
        JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'scan' } }, results }] }),
      );
      expect((await repo.json('receive', log, '--case', name, '--no-fix', '--author', 'host')).code).toBe(4);
      raise({ case: name, title, id: label(await repo.json('status', name), title), outside: true });
    },
    async verdict({ case: name, given }) {
      const message = ['--message', `Reason ${seen.verdicts++}`];
      expect((await repo.json('verdict', name, given, '--base', 'main', ...message)).code).toBe(0);
      state.rejected = given === 'reject';
      state.rejectedContents[given === 'reject' ? 'add' : 'delete'](state.content);
      if (given === 'reject') return;
      known.approve();
      if (given === 'override') for (const one of known.failing()) one.overridden = true;
      for (const one of serious) {
        one.approvedOver = new Set([...(one.approvedOver ?? []), state.content]);
        if (given === 'override') Object.assign(one, { decided: true, answered: 'addressed' });
      }
    },
  };

  for (const [at, one] of steps.entries()) {
    const result = await actions[one.do](one);
    // The gate has just been checked in this very state.
    if (result === IDLE && at > 0) continue;
    const reviewed = one.do === 'review' && result;
    const gate = await repo.json('gate');
    const story = JSON.stringify(steps.slice(0, at + 1));
    if (gate.open) expect(reasons(), story).toEqual([]);
    else expect([gate.in_the_way.length > 0, gate.next?.text], story).toEqual([true, expect.any(String)]);
    if (one.do === 'verdict' && one.given !== 'reject') expect(gate.open, story).toBe(known.failing().length === 0);
    if (reviewed)
      expect([reviewed.gate_open, listObstacles(reviewed)], story).toEqual([gate.open, listObstacles(gate)]);
    // Asking after every step would make the test much slower.
    if (at % 4 === 3 && (reviewed || one.do === 'verdict')) await expectStatusToAgree(repo, one.case, gate, story);
    seen.kinds.add(gate.open ? 'gate open' : gate.in_the_way[0].kind);
  }
  await followAdvice(repo, critic, JSON.stringify(steps));
}

test('the gate is never open with something in the way, when closed it says what to do, and review and status agree', async () => {
  const seen = { kinds: new Set(), verdicts: 0 };
  const histories = fc.sample(fc.array(step, { minLength: 12, maxLength: 12 }), { seed: SEED, numRuns: HISTORIES });
  for (const steps of histories) await play(steps, seen);
  expect([...seen.kinds]).toEqual(
    expect.arrayContaining([
      'gate open',
      'open',
      'needs-person',
      'answered',
      'rejected-by-person',
      'reproduction-fails',
    ]),
  );
}, 3_600_000);
