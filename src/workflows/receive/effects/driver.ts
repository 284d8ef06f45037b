import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GainsayError } from '../../../core/errors.js';
import { nextFindingNumber } from '../../../core/finding.js';
import type { Ending } from '../../../core/run.js';
import { oneLine, shellWord, shortened } from '../../../core/text.js';
import { isSecretName } from '../../../credentials/credential-files.js';
import { grounderFor } from '../../../review/ground/grounding.js';
import { diffMasked } from '../../../subjects/masked-diff.js';
import { openCheckout } from '../../../subjects/select.js';
import type { Driver, EffectHandlers, RunContext } from '../../runner/driver.js';
import type { Flow } from '../../steps/step.js';
import type { Intake, ReceiveEffects, Seen } from '../flow/contract.js';
import { receive } from '../flow/workflow.js';
import { compareGitStates, differences, grounderOn, lookAtCheckout, pathsBetween } from './checkout-state.js';
import { answerFindings, fileFindings } from './findings.js';
import { linkClaims } from './link-claims.js';
import { proveFixes, runBaselines } from './prove-fixes.js';
import { referencesIn } from './references.js';
import { guardGitState } from './restore-git-state.js';
import { saveResolution, saveSource } from './save-reports.js';
import { reportPaths } from './stored-intake.js';
import { unmaskEdits } from './unmask-edits.js';

const MAX_PATCH_LENGTH = 200_000;

/** The scratch folder lasts only as long as this process, so a mark in it was made just before the model's call. */
function markPath({ scratch }: RunContext): string {
  return join(scratch, 'mark.json');
}

const effects: EffectHandlers<ReceiveEffects> = {
  'require-unchanged'(start, context) {
    const { checkout, intake, state } = lookAtCheckout(context);
    const changed = differences(checkout, start, state);
    if (changed.length === 0) return;
    throw new GainsayError(
      'tree-changed',
      `Nothing may change until every finding has its ruling, but this has: ${shortened(oneLine(changed.join(', ')), 500)}. ` +
        `Undo that and run "gainsay next ${shellWord(intake.case)}", or run "gainsay receive" again to start from the code as it is now.`,
    );
  },

  refuse(cause) {
    throw new GainsayError('not-a-review', cause);
  },

  'file-findings': fileFindings,
  'answer-findings': answerFindings,
  'save-source': saveSource,
  'save-resolution': saveResolution,
  'link-claims': linkClaims,
  'run-baselines': runBaselines,
  'prove-fixes': proveFixes,

  mark(_, context) {
    writeFileSync(markPath(context), JSON.stringify(lookAtCheckout(context).state));
  },

  inspect({ before, driven, owned }, context) {
    const { checkout, intake, state } = lookAtCheckout(context);
    const after = unmaskEdits(checkout, before.tree, state.tree) ? lookAtCheckout(context).state : state;
    const watched = driven && existsSync(markPath(context));
    const edited = pathsBetween(checkout, intake.start.tree, after.tree).filter((path) => owned.includes(path));
    const incident = guardGitState(checkout, {
      before: watched ? JSON.parse(readFileSync(markPath(context), 'utf8')) : before,
      after,
      written: new Set([...edited, ...reportPaths(intake)]),
      watched,
    });
    return { state: incident ? lookAtCheckout(context).state : after, incident };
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
    const { checkout, state } = lookAtCheckout(context);
    const changed = pathsBetween(checkout, start.tree, state.tree);
    return { state, changed, git: compareGitStates(checkout, start, state), at: new Date().toISOString() };
  },
};

function see(context: RunContext): Seen {
  const { checkout, intake, state } = lookAtCheckout(context);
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
  return {
    ...ending,
    text: `${ending.text}\nReplies on the pull request are posted by: gainsay receive --pr ${pull} --post`,
  };
}

/** The input describes the code as it was, so it serves again only while that has not changed. */
function restart(context: RunContext): Intake {
  const { checkout, intake, state } = lookAtCheckout(context);
  if (differences(checkout, intake.start, state).length === 0)
    return { ...intake, next_number: nextFindingNumber(context.kase) };
  throw new GainsayError(
    'tree-changed',
    'The unfinished run was stored by another version of receive, and the code has changed since it began. ' +
      `Repeat the "gainsay receive" command that started it: it starts afresh, and keeps the person's decisions.`,
  );
}

export const driver: Driver = { version: 4, flow, restart, effects, see };
