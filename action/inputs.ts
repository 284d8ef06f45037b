import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { readVariable } from './runner.js';

/** `action.yml` describes each of these. */
export type Inputs = ReturnType<typeof readInputs>;

/** Takes the inputs out of the environment, so that no child process inherits the token or the key by those names. */
export function readInputs() {
  const take = (name: string): string => {
    const variable = `INPUT_${name.toUpperCase().replace('-', '_')}`;
    const value = process.env[variable] ?? '';
    delete process.env[variable];
    return value.trim();
  };
  const choose = (name: string, usual: string, other: string): boolean => {
    const value = take(name).toLowerCase() || usual;
    if (value === usual || value === other) return value === other;
    throw new Error(`The input "${name}" must be ${usual} or ${other}, and it is "${value}".`);
  };
  const [prove, author] = [choose('prove', 'false', 'true'), take('author')];
  if (prove && !author) throw new Error('The input "prove" needs "author", the model that writes the reproductions.');
  return {
    token: take('token'),
    signingKey: take('signing-key'),
    review: choose('command', 'gate', 'review'),
    reviewers: take('reviewers')
      .split(/\s*\n\s*/)
      .filter(Boolean),
    /** The model that writes reproductions. Null unless the job is to prove. */
    author: prove ? author : null,
    post: choose('post', 'false', 'true'),
    push: choose('push', 'false', 'true'),
    pr: take('pr'),
    sarif: take('sarif'),
  };
}

/** A pull request at one commit. A check belongs to the commit of its event, which may no longer be the head. */
export interface Change {
  number: number;
  head: string;
  /** The branch that it would be merged into. */
  branch: string;
  /** Once it is closed, the commit that it was measured from. The branch may hold the change itself by then. */
  closedBase: string | null;
}

/** What the job was started for. */
export type Trigger =
  /** `isReadOnly` is a fork's run, to which GitHub gives no secrets and a token that cannot write. */
  | { kind: 'pull'; change: Change; isReadOnly: boolean }
  | { kind: 'named'; number: number }
  /** `number` is the last pull request in the group. */
  | { kind: 'queue'; number: number; commit: string; branch: string };

const commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const side = z.object({ sha: commit, ref: z.string(), repo: z.object({ id: z.number() }).nullish() });
const eventSchema = z.object({
  pull_request: z.object({ number: z.number(), state: z.string(), head: side, base: side }).optional(),
  merge_group: z.object({ head_sha: commit, head_ref: z.string(), base_ref: z.string() }).optional(),
});

export function readTrigger({ pr }: Inputs): Trigger {
  const name = readVariable('GITHUB_EVENT_NAME');
  const event = eventSchema.parse(JSON.parse(readFileSync(readVariable('GITHUB_EVENT_PATH'), 'utf8')));
  if (event.pull_request) {
    const { number, state, head, base } = event.pull_request;
    const change = { number, head: head.sha, branch: base.ref, closedBase: state === 'closed' ? base.sha : null };
    return { kind: 'pull', change, isReadOnly: name !== 'pull_request_target' && head.repo?.id !== base.repo?.id };
  }
  if (event.merge_group) {
    const { head_sha, head_ref, base_ref } = event.merge_group;
    const number = Number(/\/pr-(\d+)-[^/]+$/.exec(head_ref)?.[1]);
    return { kind: 'queue', number, commit: head_sha, branch: base_ref.replace(/^refs\/heads\//, '') };
  }
  if (/^#?\d+$/.test(pr)) return { kind: 'named', number: Number(pr.replace('#', '')) };
  throw new Error(`On ${name}, the input "pr" must be the number of a pull request${pr && `, and it is "${pr}"`}.`);
}
