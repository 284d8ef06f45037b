import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage, GainsayError } from '../../../core/errors.js';
import type { Ending } from '../../../core/run.js';
import { oneLine, shellWord, shortened } from '../../../core/text.js';
import { isSecretName } from '../../../credentials/credential-files.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { changedPaths } from '../../../git/trees.js';
import type { Checkout } from '../../../git/work-tree.js';
import { replaceFile } from '../../../ledger/whole-file.js';
import { grounderFor } from '../../../review/ground/grounding.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../../review/prepare/panel.js';
import { diffMasked } from '../../../subjects/masked-diff.js';
import { wholeFileDigest } from '../../../subjects/own-output.js';
import { openCheckout } from '../../../subjects/select.js';
import { absolutePath } from '../../../workspace/files.js';
import type { Driver, EffectHandlers, RunContext } from '../../runner/driver.js';
import type { Flow } from '../../steps/step.js';
import type { GitState, Intake, ObservedRun, ReceiveEffects, Seen } from '../flow/contract.js';
import { receive } from '../flow/workflow.js';
import { compareGitStates, differences, grounderOn, pathsBetween, readGitState } from './checkout-state.js';
import { runCheck } from './checks.js';
import { answerFindings, fileItems } from './findings.js';
import { reportPaths } from './intake.js';
import { referencesIn } from './references.js';
import { guardGitState } from './restore-git-state.js';
import { unmaskEdits } from './unmask-edits.js';

const MAX_PATCH_LENGTH = 200_000;

function look({ workspace, scratch, run }: RunContext): { checkout: Checkout; intake: Intake; state: GitState } {
  const checkout = openCheckout(workspace, scratch, true);
  const intake = run.input as Intake;
  return { checkout, intake, state: readGitState(checkout, reportPaths(intake)) };
}

/** The temporary folder goes with its process, so a mark that is there was made just before the call. */
function markPath({ scratch }: RunContext): string {
  return join(scratch, 'mark.json');
}

const effects: EffectHandlers<ReceiveEffects> = {
  'require-unchanged'(start, context) {
    const { checkout, intake, state } = look(context);
    const changed = differences(checkout, start, state);
    if (changed.length === 0) return null;
    throw new GainsayError(
      'tree-changed',
      `Nothing may change until every item has its disposition, but this has: ${shortened(oneLine(changed.join(', ')), 500)}. ` +
        `Undo that and run "gainsay next ${shellWord(intake.case)}", or run "gainsay receive" again to start from the code as it is now.`,
    );
  },

  refuse(cause) {
    throw new GainsayError('not-a-review', cause);
  },

  'file-items': fileItems,
  'answer-findings': answerFindings,

  'save-report'({ path, text }, { workspace, alongside }) {
    try {
      mkdirSync(dirname(absolutePath(workspace, path)), { recursive: true });
      replaceFile(absolutePath(workspace, path), text);
    } catch (error) {
      throw new GainsayError(
        'unwritable-file',
        `${path} cannot be written: ${errorMessage(error)}. Mend that and run this again.`,
      );
    }
    alongside((draft) => draft.add({ type: 'output.rendered', digests: [wholeFileDigest(path, text)] }));
    return null;
  },

  mark(_, context) {
    writeFileSync(markPath(context), JSON.stringify(look(context).state));
    return null;
  },

  inspect({ before, driven, owned }, context) {
    const { checkout, intake, state } = look(context);
    const after = unmaskEdits(checkout, before.tree, state.tree) ? look(context).state : state;
    const watched = driven && existsSync(markPath(context));
    const edited = pathsBetween(checkout, intake.start.tree, after.tree).filter((path) => owned.includes(path));
    const incident = guardGitState(checkout, {
      before: watched ? JSON.parse(readFileSync(markPath(context), 'utf8')) : before,
      after,
      written: new Set([...edited, ...reportPaths(intake)]),
      watched,
    });
    return {
      state: incident ? look(context).state : after,
      changed: pathsBetween(checkout, before.tree, after.tree),
      incident,
    };
  },

  async 'run-checks'({ before, commands, texts }, context) {
    const { checkout, state: start } = look(context);
    const seconds = context.settings.timeout ?? context.config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
    const runs: ObservedRun[] = [];
    // The ledger has the commands masked. This machine has them as the user gave them.
    const given = [...(context.settings.checks ?? []), ...Object.values(context.config.checks ?? {})];
    for (const masked of commands) {
      const command = given.find((one) => maskCredentials(one) === masked) ?? masked;
      runs.push({
        ...(await runCheck(context.workspace, { command, cwd: checkout.root, seconds, texts })),
        tree: start.tree,
      });
    }
    const { state } = look(context);
    const own = changedPaths(checkout, start.tree, state.tree);
    return {
      state,
      runs,
      edited: pathsBetween(checkout, before.tree, start.tree),
      created: own.filter(({ old }) => !old).map(({ path }) => path),
      altered: own.filter(({ old }) => old).map(({ path }) => path),
    };
  },

  diff({ from, to }, { workspace, scratch }) {
    let room = MAX_PATCH_LENGTH;
    const patches = diffMasked(openCheckout(workspace, scratch, true), from, to).map(({ path, patch }) => {
      const reason = isSecretName(path) ? 'likely secret' : patch.length > room && 'too long, so read the file';
      if (!reason) room -= patch.length;
      return reason ? `The change to ${path} is not shown: ${reason}.\n` : patch;
    });
    return { patch: patches.join(''), at: new Date().toISOString() };
  },

  survey(start, context) {
    const { checkout, state } = look(context);
    const changed = pathsBetween(checkout, start.tree, state.tree);
    return { state, changed, git: compareGitStates(checkout, start, state), at: new Date().toISOString() };
  },
};

function see(context: RunContext): Seen {
  const { checkout, intake, state } = look(context);
  const texts = new Map(
    referencesIn(context.workspace, intake.references ?? []).map((one) => [one.subject.path, one.text]),
  );
  const grounders = [
    grounderOn(checkout, state.tree),
    grounderFor({ subjectPaths: [], paths: () => [...texts.keys()], read: (path) => texts.get(path) ?? null }),
  ];
  return {
    holds: (citation) => grounders.some((ground) => ground({ ...citation, line: null }).grounding === 'found'),
    changedSince: (tree) => pathsBetween(checkout, tree, state.tree),
  };
}

/** The run may end in a call that knows nothing of `--post`, so its last words say how to reply. */
function* flow(intake: Intake): Flow<Ending> {
  const ending = yield* receive(intake);
  const pull = /^pull:(\d+)$/.exec(intake.identity)?.[1];
  if (!pull) return ending;
  const named = intake.case === `pr-${pull}` ? '' : ` --case ${shellWord(intake.case)}`;
  return {
    ...ending,
    text: `${ending.text}\nReplies on the pull request are posted by: gainsay receive --pr ${pull} --post${named}`,
  };
}

/** The input describes the code as it was, so it serves again only while that has not changed. */
function restart(context: RunContext): Intake {
  const { checkout, intake, state } = look(context);
  if (differences(checkout, intake.start, state).length === 0) return intake;
  throw new GainsayError(
    'tree-changed',
    'The unfinished run was stored by another version of receive, and the code has changed since it began. ' +
      `Repeat the "gainsay receive" command that started it: it starts afresh, and keeps the person's decisions.`,
  );
}

export const driver: Driver = { version: 2, flow: (input) => flow(input as Intake), restart, effects, see };
