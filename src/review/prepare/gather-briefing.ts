import { GainsayError } from '../../core/errors.js';
import type { History } from '../../core/obstacles.js';
import { listFiles } from '../../core/subject.js';
import { counted } from '../../core/text.js';
import type { LedgerView } from '../../ledger/view.js';
import type { Material } from '../../subjects/material.js';
import type { Workspace } from '../../workspace/workspace.js';
import { BRIEFING_LIMITS, type Briefing } from '../packet/briefing.js';
import { describeSettled } from '../packet/settled-findings.js';
import type { BaseSettings } from './base-settings.js';
import { readRules } from './project-rules.js';

/** Only the latest cases are read, so a file with a long past costs no more than any other. */
const SETTLED_CASES_READ = 30;

interface Sources {
  material: Material;
  history: History;
  base: BaseSettings;
  focus: string;
  /** A pull request's title and description. */
  description: string | undefined;
}

export function gatherBriefing(workspace: Workspace, view: LedgerView, sources: Sources): Briefing {
  const { material, history, focus } = sources;
  if (focus.length > BRIEFING_LIMITS.focus) {
    throw new GainsayError(
      'too-large',
      `The focus is longer than ${counted(BRIEFING_LIMITS.focus, 'character')}. Put it in a file, and give that with --ref.`,
    );
  }
  const paths = listFiles(material.subject);
  const sameWork = new Set(history.cases.map(({ id }) => id));
  const others = view.latestIndexed(
    paths.map((path) => `settled:${path}` as const),
    SETTLED_CASES_READ,
  );
  return {
    rules: gatherRules(workspace, sources.base, paths),
    intent: [
      { title: 'intent: the pull request', text: sources.description ?? '' },
      { title: 'intent: commit messages', text: material.readCommitMessages?.() ?? '' },
    ],
    focus,
    settled: describeSettled(
      others.filter(({ id }) => !sameWork.has(id)),
      paths,
    ),
  };
}

function gatherRules(workspace: Workspace, { commit, rules }: BaseSettings, paths: string[]): Briefing['rules'] {
  if (!workspace.repo || commit === null) return [];
  const { files, missing } = readRules(workspace.repo, commit, paths, rules);
  if (missing.length > 0) workspace.warn(`"rules" names ${missing.join(', ')}, which the base does not have.`);
  let room = BRIEFING_LIMITS.allRules;
  return files.map(({ path, patterns, text }) => {
    const allowed = Math.max(Math.min(room, BRIEFING_LIMITS.rules), 0);
    if (text.length > allowed)
      workspace.warn(
        `Reviewers get only ${counted(allowed, 'character')} of ${path}. Put the rules that matter most first.`,
      );
    room -= Math.min(text.length, allowed);
    return { path, title: `project rules: ${path}${patterns.length > 0 ? `, for ${patterns.join(' ')}` : ''}`, text };
  });
}
