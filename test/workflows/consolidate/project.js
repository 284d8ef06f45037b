import { repository } from '../../support/sandbox.js';
import { findingsFile, json, sampleSpec } from './fixtures.js';

export const SESSION = 'export-2026-01-05';
export const ACTIVE = '.flywheel/plugin/active.json';
export const SPEC = `.flywheel/plugin/sessions/${SESSION}/spec.json`;
export const SIDECAR = `${SPEC}.pre-consolidation`;
export const FINDINGS = `.flywheel/plugin/sessions/${SESSION}/review.findings.json`;
export const ORIGINAL = json(sampleSpec());

/** A Flywheel project with a review waiting. A file given as null is left out. */
export function project(files = {}) {
  const all = {
    'README.md': 'Notes\n',
    [ACTIVE]: json({ schema_version: 1, session_id: SESSION }),
    [SPEC]: ORIGINAL,
    [FINDINGS]: json(findingsFile()),
    ...files,
  };
  return repository(Object.fromEntries(Object.entries(all).filter(([, text]) => text !== null)));
}

export async function submit(folder, { case: name, step }, result) {
  const args = ['submit', name, '-', '--step', step.id, '--json'];
  const { json: output, code } = await folder.run(args, { input: JSON.stringify(result) });
  return { ...output, code };
}

export const answer = (folder, { case: name, step }, words) => folder.json('answer', name, words, '--step', step.id);

/** The lines that consolidation has added to the spec's constraints. */
export const addedLines = (folder, spec = SPEC) => JSON.parse(folder.read(spec)).context.constraints.slice(2);
