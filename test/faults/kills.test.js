import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { remembered } from '../support/remembered.js';
import { foldersInUse } from '../support/sandbox.js';
import { SCENARIOS } from './scenarios.js';

/* The seed fixes the moments as shares of a command's time. `npm run test:faults` is the long form. */
const KILLS = Number(process.env.FAULT_KILLS ?? 3);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const KILLS_IN_A_ROW = 3;

/** The processes that were started with this repository's home. */
function survivors({ home }) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'utf8').includes(`=${home}\0`);
    } catch {
      return false;
    }
  });
}

/** Plays a scenario through `attempt`, then checks what must hold after any run. */
async function trial(setUp, attempt) {
  const scenario = await setUp();
  const { repo } = scenario;
  const gitState = () => [repo.git('rev-parse', 'HEAD'), readFileSync(repo.path('.git/index'))];
  const before = gitState();
  let command = 0;
  await scenario.play(async (nextArguments) => {
    command++;
    for (let tries = 0, args = nextArguments(); args; tries++, args = nextArguments()) {
      const result = await attempt(scenario, [...args, '--json'], { command, tries });
      scenario.isWhole();
      if (result.code !== null) return result;
    }
  });
  expect(await repo.json('fsck')).toMatchObject({ code: 0, damage: [] });
  expect(gitState()).toEqual(before);
  await vi.waitFor(() => expect(survivors(repo)).toEqual([]), { timeout: 20_000 });
  expect(readdirSync(repo.tmp)).toEqual([]);

  // With the folder gone, the next trial gets a copy of the set-up in its place.
  rmSync(repo.base, { recursive: true });
  foldersInUse.delete(repo.base);
}

test.runIf(process.platform === 'linux').each(Object.entries(SCENARIOS))(
  `%s loses nothing to ${KILLS} kills at random moments`,
  { timeout: 120_000 + KILLS * 20_000 },
  async (_, scenario) => {
    const setUp = remembered(scenario);
    const took = new Map();
    await trial(setUp, async ({ repo }, args, { command }) => {
      const started = performance.now();
      // Timed as it will be killed, in a new process. A reused one is so quick that every kill would come as Node starts.
      const result = await repo.start(args).done;
      took.set(command, performance.now() - started);
      return result;
    });

    const dice = fc.sample(fc.noBias(fc.record({ percent: fc.integer({ min: 20, max: 100 }), group: fc.boolean() })), {
      seed: SEED,
      numRuns: KILLS * 20,
    });
    let kills = 0;
    while (kills < KILLS) {
      await trial(setUp, async ({ repo, sparesChildren }, args, { command, tries }) => {
        if (tries >= KILLS_IN_A_ROW) return repo.run(args);
        const { percent, group } = dice.pop();
        const { child, done } = repo.start(args, { detached: true });
        await Promise.race([done, setTimeout(((took.get(command) ?? took.get(1)) * percent) / 100)]);
        if (child.exitCode === null) process.kill(group && !sparesChildren ? -child.pid : child.pid, 'SIGKILL');
        const result = await done;
        if (result.code === null) kills++;
        return result;
      });
    }
  },
);
