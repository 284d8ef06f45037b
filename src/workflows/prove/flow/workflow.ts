import type { Ending } from '../../../core/run.js';
import { assignAll, type Flow, type Task } from '../../steps/step.js';
import prompt from '../prompts/reproduce.md?raw';
import { act, type Proposal, type ProveInput, proposalSchema, type Setback, type Target } from './contract.js';
import { readProposal } from './proposal.js';

const MAX_TRIES = 3;
const RETRY_NOTE = 'Your last try showed nothing. It and what came of it are in the last two blocks.';

interface Attempt {
  target: Target;
  last?: { proposal: Proposal; setback: Setback };
}

export function* proving({ targets, named, keep, singly }: ProveInput): Flow<Ending> {
  for (const batch of singly ? targets.map((target) => [target]) : [targets]) yield* reproduce(batch);
  return yield* act('report', { named, keep });
}

/** Asks for a reproduction of every finding at once, runs them, and asks again for those that showed nothing. */
function* reproduce(targets: Target[]): Flow<void> {
  let attempts = targets.map((target): Attempt => ({ target }));
  for (let tries = 1; attempts.length > 0; tries++) {
    const failed = yield* tryOnce(attempts);
    const over = failed.filter(({ last }) => tries === MAX_TRIES || last.setback.final);
    const reasons = over.map(({ target, last }) => ({ finding: target.id, reason: last.setback.reason }));
    if (reasons.length > 0) yield* act('give-up', reasons);
    attempts = failed.filter((attempt) => !over.includes(attempt));
  }
}

/** Gives the attempts that came to nothing. */
function* tryOnce(attempts: Attempt[]): Flow<Required<Attempt>[]> {
  const results = yield* assignAll(attempts.map(buildTask));
  const proposed = attempts.map(({ target }, index) => {
    const proposal = results[index]?.result as Proposal;
    return { target, proposal, read: readProposal(proposal, target) };
  });
  const runnable = proposed.flatMap(({ target, read }) => ('command' in read ? { target, reproduction: read } : []));
  const setbacks = runnable.length > 0 ? yield* act('try', runnable) : [];
  return proposed.flatMap(({ target, proposal, read }) => {
    const setback = 'command' in read ? setbacks[runnable.findIndex((one) => one.target === target)] : read;
    return setback ? { target, last: { proposal, setback } } : [];
  });
}

function buildTask({ target, last }: Attempt): Task<Proposal> {
  const earlier = last && [
    { title: 'your last try', text: JSON.stringify(last.proposal, null, 1) },
    { title: 'what came of it', text: `${last.setback.reason}\n\n${last.setback.output}`.trim() },
  ];
  return {
    name: 'reproduce',
    title: `Reproducing ${target.label}${last ? ' again' : ''}`,
    role: 'author',
    access: target.readsFiles ? 'read' : 'none',
    tree: target.reviewed.tree,
    prompt: last ? `${prompt}\n${RETRY_NOTE}` : prompt,
    material: [...target.material, ...(earlier ?? [])],
    schema: proposalSchema,
    recurs: true,
  };
}
