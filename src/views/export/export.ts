import { resolve } from 'node:path';
import { requireCase } from '../../cases/find-case.js';
import type { Case, Finding, Round } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { isHeldIn, ranked } from '../../core/finding.js';
import { byLabel } from '../../core/labels.js';
import { maskCredentials } from '../../credentials/mask.js';
import { viewLedger } from '../../ledger/view.js';
import { replaceFile } from '../../ledger/whole-file.js';
import { ensureConfigLoaded } from '../../workspace/config.js';
import { writeOrExplain } from '../../workspace/files.js';
import { type Context, openWorkspace } from '../../workspace/workspace.js';
import type { OpenLedger } from '../overview/cached-ledger.js';

export interface ExportSource extends OpenLedger {
  kase: Case;
  /** The round that the user named, if any. */
  round: Round | undefined;
}

/** Writes a case in one format. */
export type Exporter = (source: ExportSource) => string | Promise<string>;

export type Exported = { case: string; output: string; text: null } | { case: string; output: null; text: string };

export async function exportCase(
  exporter: Exporter,
  options: Context & { case: string; round?: string | undefined; output?: string | undefined },
): Promise<Exported> {
  const workspace = openWorkspace(options);
  await ensureConfigLoaded(workspace);
  const view = viewLedger(workspace.store);
  const kase = requireCase(view, options.case);
  const round = options.round === undefined ? undefined : roundNamed(kase, options.round);
  // Events that an earlier version recorded may hold credentials.
  const text = maskCredentials(await exporter({ workspace, view, kase, round }));
  if (options.output === undefined) return { case: kase.label, output: null, text };
  const output = resolve(workspace.cwd, options.output);
  writeOrExplain(options.output, () => replaceFile(output, text));
  return { case: kase.label, output, text: null };
}

function roundNamed(kase: Case, name: string): Round {
  const round = byLabel(kase.rounds, name);
  if (round) return round;
  throw new GainsayError(
    'unknown-round',
    `Case ${kase.label} has no round "${name}". Run "gainsay status ${kase.label}" to list its rounds.`,
  );
}

/** All of a case's findings, ranked, or those of one round in the words and at the lines that they had then. */
export function findingsIn({ findings, rounds }: Case, round: Round | undefined): Finding[] {
  if (!round) return ranked(findings);
  const later = new Set<string | null>(rounds.slice(rounds.indexOf(round) + 1).map(({ id }) => id));
  return ranked(
    findings
      .filter((finding) => isHeldIn(finding, round.id))
      .map((finding) => ({ ...finding, claims: finding.claims.filter((claim) => !later.has(claim.round)) })),
  );
}
