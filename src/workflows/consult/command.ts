import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import type { Case } from '../../core/case.js';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { inline } from '../../core/markdown.js';
import type { Run } from '../../core/run.js';
import { documentDigest } from '../../core/subject.js';
import { shellWord, slugify } from '../../core/text.js';
import { maskCredentials } from '../../credentials/mask.js';
import { projectRoot, readTextFile } from '../../workspace/files.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../../workspace/workspace.js';
import { isOutdated } from '../runner/driver.js';
import { CONSULTATION, consultationPlace, consultationRoot, findConsultation } from '../runner/find-run.js';
import { endedResult, type StepResult } from '../runner/proceed.js';
import { HOST } from '../runner/roles.js';
import { beginRun, resumeRun } from '../runner/run.js';
import { type ResolvedSettings, type RunOptions, type RunPlace, resolveSettings } from '../runner/session.js';
import { loadSettings } from '../runner/settings.js';
import { advance } from '../steps/advance.js';
import { driver } from './effects/driver.js';
import { consultationFolder, editedPlan, fileIn, PLAN, RECORD, refuseLarge, writeIn } from './effects/folder.js';
import { importPlan } from './effects/original-plan.js';
import { restoreConsultation } from './effects/restore.js';
import { chooseReviewers, NO_REVIEWER } from './effects/rounds.js';
import { saveToProject } from './effects/save-to-project.js';
import { rememberConsultation } from './effects/under-way.js';
import { redirectHandoff, renderHandoff } from './flow/handoff.js';
import { readEarlierRecord } from './flow/migrate.js';
import { appendTo, requestQuote } from './flow/plan.js';
import { type Setting, statedSettings } from './flow/policy.js';
import { applySettings, type Consultation, newConsultation } from './flow/state.js';
import { consult as consultation } from './flow/workflow.js';

export interface ConsultOptions extends RunOptions {
  request?: string | undefined;
  slug?: string | undefined;
  root?: string | undefined;
  /** A slug, or the path of a consultation's folder or of its `consultation.md`. */
  resume?: string | undefined;
  /** A plan to review, in place of drafting one. */
  plan?: string | undefined;
  /** With `resume`: the Markdown file of the project in which to save the finished plan. */
  save?: string | undefined;
  /** As the user gave them. One that is not allowed is put back to them as a question. */
  stopAt?: string | number | undefined;
  maxReviews?: string | number | undefined;
}

const MAX_REQUEST_BYTES = 64 * 1024;

export function consult(options: ConsultOptions): Promise<StepResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  if (options.save !== undefined && options.resume === undefined) {
    throw new GainsayError(
      'usage',
      '--save is for a finished plan, as in: gainsay consult --resume SLUG --save plan.md',
    );
  }
  return options.resume === undefined ? start(workspace, options) : resume(workspace, options.resume, options);
}

async function start(here: Workspace, options: ConsultOptions): Promise<StepResult> {
  const request = options.request?.trim() ? options.request : null;
  if (request === null && options.plan === undefined) {
    throw new GainsayError(
      'usage',
      'Say what you want, as in: gainsay consult "add CSV export". Or give --plan or --resume.',
    );
  }
  if (Buffer.byteLength(request ?? '') > MAX_REQUEST_BYTES) {
    throw new GainsayError(
      'too-large',
      'The request is over the limit of 64 KB. Put the detail in a file, and name it.',
    );
  }
  const place = consultationPlace(here, join(findRoot(here, options), chooseSlug(request, options)));
  const folder = consultationFolder(place.workspace);
  const own = options.plan === undefined ? null : importPlan(here, options.plan);
  const resolved = await resolveSettings(place.workspace, options, null);
  if (chooseReviewers(resolved).length === 0) here.warn(NO_REVIEWER);

  const state = newConsultation({ folder, territory: projectRoot(here), request });
  applySettings(state, [...statedSettings(request ?? '').settings, ...readSettings(options)]);
  if (own) {
    const plan = appendTo(own.plan, 'Context', request ? [requestQuote(request)] : []);
    Object.assign(state, { plan, origin: own.origin, stage: 'intake' });
  }
  createFolder(place);
  rememberConsultation(here, folder);
  for (const { path, text } of own?.copies ?? []) writeIn(folder, path, text);
  return beginAfter([], place, { state, resolved }, options);
}

function findRoot(workspace: Workspace, { root }: ConsultOptions): string {
  return root === undefined ? consultationRoot(workspace) : resolve(workspace.cwd, root);
}

function chooseSlug(request: string | null, { slug, plan = '' }: ConsultOptions): string {
  const made =
    slug === undefined
      ? slugify(maskCredentials(request ?? parse(plan).name))
          .split('-')
          .slice(0, 8)
          .join('-')
      : slugify(slug);
  if (made !== '' && (slug === undefined || slug === made)) return made;
  const cause = slug === undefined ? 'No slug can be made from that request' : `"${slug}" is not a slug`;
  throw new GainsayError(
    'bad-slug',
    `${cause}. Give lower-case words joined by hyphens: --slug ${made || 'csv-export'}`,
  );
}

function readSettings({ stopAt, maxReviews }: ConsultOptions): Setting[] {
  const settings: Setting[] = stopAt === undefined ? [] : [{ kind: 'target', given: String(stopAt) }];
  return maxReviews === undefined ? settings : [...settings, { kind: 'maximum', given: String(maxReviews) }];
}

/** Refuses a folder that is in use, without listing its siblings. The leftovers of a killed start do not count as use. */
function createFolder(place: RunPlace): void {
  const folder = consultationFolder(place.workspace);
  const isLeftOver = (name: string): boolean => name.startsWith('ledger.git') || name === 'references';
  const stats = existsSync(folder) ? statSync(folder) : null;
  if (stats && (!stats.isDirectory() || !readdirSync(folder).every(isLeftOver) || findConsultation(place.workspace))) {
    throw new GainsayError(
      'slug-taken',
      `${folder} exists, and was left as it is. Continue it with "gainsay consult --resume ${shellWord(place.label)}", ` +
        'or start another with --slug NAME.',
    );
  }
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new GainsayError('bad-folder', `Cannot create ${folder}: ${errorMessage(error)}. Choose another --root.`);
  }
}

/** Starts a run from `state` after `runs`, unless another command has just started one. */
function beginAfter(
  runs: Run[],
  place: RunPlace,
  { state, resolved }: { state: Consultation; resolved?: ResolvedSettings },
  options: RunOptions,
): Promise<StepResult> {
  const input = ({ kase }: { kase: Case }): Consultation => {
    if (kase.runs.length === runs.length) return state;
    throw new GainsayError(
      'slug-taken',
      `Another command has just started in ${state.folder}. Use --resume to join it.`,
    );
  };
  return beginRun(place, { target: CONSULTATION, workflow: 'consult', input, resolved }, options);
}

async function resume(here: Workspace, name: string, options: ConsultOptions): Promise<StepResult> {
  if (options.request !== undefined || options.plan !== undefined || options.slug !== undefined) {
    throw new GainsayError(
      'usage',
      '--resume takes no request, --plan or --slug. Add what you want in your next answer.',
    );
  }
  const folder = findFolder(here, name, options);
  const place = consultationPlace(here, folder);
  const kase = findConsultation(place.workspace);
  const run = kase?.runs.at(-1);
  if (options.save !== undefined) return save(place, run, resolve(here.cwd, options.save));
  rememberConsultation(here, folder);
  if (!kase || !run) return beginAfter([], place, { state: readForeignRecord(here, folder, options) }, options);

  const state = currentState(folder, run);
  const reopens =
    run.ending !== null && (run.ending.data?.stop_reason === 'exited' || wasPlanEdited(folder, run, state));
  const describeSettings = (): string => JSON.stringify([state.target, state.maximum, state.refused, state.folder]);
  const before = describeSettings();
  applySettings(Object.assign(state, { folder, exited: false }), readSettings(options));
  if (!reopens && describeSettings() === before) return resumeRun({ place, kase, run }, options);

  // A run's input never changes, so a change is a new run from where the last one stands.
  const resolved = await resolveSettings(place.workspace, options, loadSettings(place.workspace.store, run.id));
  return beginAfter(kase.runs, place, { state, resolved }, options);
}

/** Saves the finished plan in the project that it is about, and gives the handoff again for that file. */
async function save(place: RunPlace, run: Run | undefined, path: string): Promise<StepResult> {
  const folder = consultationFolder(place.workspace);
  const handoff = run?.ending?.data?.handoff;
  const state = run?.ending ? currentState(folder, run) : null;
  if (!run?.ending || !state?.plan || typeof handoff !== 'string' || wasPlanEdited(folder, run, state)) {
    throw new GainsayError(
      'unfinished-plan',
      `The plan has no handoff as it now stands, so nothing was saved. Go on with: gainsay consult --resume ${shellWord(place.label)}`,
    );
  }
  const settings = loadSettings(place.workspace.store, run.id);
  const { workspace, config } = await resolveSettings(place.workspace, { author: HOST }, settings);
  const saved = await saveToProject({ workspace, config, run }, state.plan, path);
  const prompt = redirectHandoff(handoff, saved.path);
  const gate = saved.gateOpen ? 'Its gate is open.' : 'Its gate is closed: `gainsay gate` on the file says why.';
  const where = `Saved the plan as ${inline(saved.path)}${saved.case ? `, in case ${inline(saved.case)}. ${gate}` : '.'}`;
  const data = {
    ...run.ending.data,
    plan: saved.path,
    plan_case: saved.case,
    gate_open: saved.gateOpen,
    handoff: prompt,
  };
  const text = `${where}\n\n${renderHandoff(prompt, { path: saved.path, text: state.plan })}`;
  return endedResult(place, run.workflow, { ok: true, text, data });
}

function currentState(folder: string, run: Run): Consultation {
  if (run.version !== driver.version || isOutdated(driver, run)) return restoreConsultation(folder, run);
  const state = structuredClone(run.ending?.state ?? run.input) as Consultation;
  if (!run.ending) advance(consultation(state), run);
  return state;
}

/** Version 1 stored no final plan. If that plan was reviewed, `consultation.md` has its digest. */
function wasPlanEdited(folder: string, { ending }: Run, { plan, earlier }: Consultation): boolean {
  if (ending?.state) return editedPlan(folder, (ending.state as Consultation).plan) !== null;
  return ending?.data?.final_plan_reviewed === true && !!plan && earlier?.includes(documentDigest(plan)) === false;
}

function findFolder(workspace: Workspace, name: string, options: ConsultOptions): string {
  const isSlug = /^[^\\/.]+$/.test(name);
  const path = resolve(isSlug ? findRoot(workspace, options) : workspace.cwd, name);
  const folder = [RECORD, PLAN].includes(basename(path)) ? dirname(path) : path;
  if (existsSync(join(folder, RECORD)) || findConsultation(consultationPlace(workspace, folder).workspace))
    return folder;
  throw new GainsayError('unknown-consultation', `There is no consultation in ${folder}. Check the slug and --root.`);
}

function readForeignRecord(workspace: Workspace, folder: string, options: ConsultOptions): Consultation {
  const fresh = newConsultation({ folder, territory: projectRoot(workspace), request: null });
  const text = readTextFile(fileIn(folder, RECORD));
  refuseLarge(text, join(folder, RECORD));
  if (text.trim() === '') {
    throw new GainsayError(
      'unknown-consultation',
      `${join(folder, RECORD)} is empty, so there is nothing to resume. Restore it, or start again with another --slug.`,
    );
  }
  const state = readEarlierRecord(fresh, text, editedPlan(folder));
  applySettings(state, readSettings(options));
  return state;
}
