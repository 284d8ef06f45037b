import { readFileSync } from 'node:fs';
import { inject } from 'vitest';
import { team } from '../ledger/clones.js';
import { token } from '../support/credentials.js';
import { modelServer } from '../support/model-server.js';
import { SPEC_KIT, SPEC_KIT_FILES } from '../support/plan-folders.js';
import { addStandInSandbox, FIXED, reproduction, reviewedDefect, SCRIPT, SUB_ADDS } from '../support/proof.js';
import { remembered } from '../support/remembered.js';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';
import { proposal, replacement } from '../workflows/consolidate/fixtures.js';
import { FINDINGS, ORIGINAL, project } from '../workflows/consolidate/project.js';
import { FILES } from '../workflows/consult/hosting.js';
import { DRAFT, NO_QUESTION, reply } from '../workflows/consult/script.js';
import { assessed } from '../workflows/receive/answers.js';
import { ANSWERS, fixStep, reviewedShop } from '../workflows/receive/shop.js';
import { inProject } from './pages.js';

/* For each `sh` block of the manual, in order: the repository that its reader has, and the exit code of each line. */

/** Gives scripted models these names in the user's configuration, and makes them the panel. */
export function withModels(repo, scripts) {
  const commands = Object.entries(scripts).map(([name, steps]) => [name, model(repo, name, ...steps).command]);
  const config = { reviewers: Object.fromEntries(commands), panel: Object.keys(scripts) };
  repo.write(`${repo.home}/.config/gainsay/config.yaml`, JSON.stringify(config));
  return repo;
}

export function withProgram(repo, name, code) {
  repo.write(`${repo.bin}/${name}`, `#!/bin/sh\n${code}\n`, { mode: 0o755 });
  return repo;
}

export function withGainsay(repo) {
  return withProgram(repo, 'gainsay', `exec node '${inject('dist')}/cli.js' "$@"`);
}

function plannedAfresh() {
  const bothFixed = approve({ earlier: ['F1', 'F2'].map((id) => ({ id, status: 'fixed', why: 'It is.' })) });
  const repo = withModels(team().first, { codex: [changes(LOST_DATA, SHARED_FILE), bothFixed] });
  repo.git('checkout', '-qb', 'export');
  repo.commit({ 'export.js': 'export const rows = [];\n', 'notes.md': 'The header row is missing.\n' });
  return repo;
}

const planned = remembered(plannedAfresh);

const reviewed = remembered(async () => {
  const repo = await planned();
  await repo.gainsay('review', 'plan.md');
  return repo;
});

const approved = remembered(async () => {
  const repo = withModels(repository({ 'plan.md': PLAN }), { codex: [approve()] });
  await repo.gainsay('review', 'plan.md');
  return repo;
});

/** The plan is approved, and then this file is written. */
const approvedThen = (path, text) => async () => {
  const repo = await approved();
  repo.write(path, text);
  return repo;
};

async function synced() {
  const repo = await reviewed();
  await repo.gainsay('sync');
  return repo;
}

/** This sets a variable, which would stay set in a remembered repository. */
async function threeBackends() {
  const result = JSON.stringify({ type: 'result', subtype: 'success', is_error: false, structured_output: approve() });
  const repo = withProgram(withModels(plannedAfresh(), { codex: [approve()] }), 'claude', `echo '${result}'`);
  repo.env.OLLAMA_HOST = (await modelServer({ json: approve() })).url;
  return repo;
}

const signedIn = async () =>
  withProgram(await planned(), 'claude', `[ "$1" = --version ] && echo 2.0.0 || echo '{"loggedIn":true}'`);

const consulted = () =>
  withModels(repository({ ...FILES, 'docs/export.md': PLAN }), {
    claude: [NO_QUESTION, DRAFT],
    codex: [reply(5, 'APPROVED')],
  });

function specified() {
  return withModels(project({ 'spec.json': ORIGINAL }), {
    claude: [proposal({ edits: [replacement()] })],
    codex: [changes(finding('Two exports race for one file', { severity: 'blocker' }))],
  });
}

function contradictory() {
  const edit = { for: ['F1'], file: `${SPEC_KIT}/plan.md` };
  const edits = [
    { ...edit, edit: 'replace', old: '7 days', new: '30 days' },
    { ...edit, edit: 'add-test', after: '# Plan', text: '\nTest that a 29-day-old export is kept.' },
  ];
  return withModels(repository(SPEC_KIT_FILES), {
    claude: [proposal({ edits })],
    codex: [changes(finding('Exports are deleted too early'))],
  });
}

async function reviewedSpec() {
  const repo = specified();
  await repo.gainsay('review', 'spec.json', '--reviewer', 'codex');
  return repo;
}

function hostedSpec() {
  const repo = specified();
  repo.write('review.findings.json', repo.read(FINDINGS));
  repo.write('result.json', JSON.stringify(proposal()));
  return repo;
}

async function claimed() {
  const noClaim = { is_review: true, claims: [], ...assessed([]) };
  const repo = withModels(await reviewedShop(), { claude: [ANSWERS.assess, fixStep(), noClaim] });
  repo.write('notes.md', 'I read it all, and found nothing.\n');
  repo.write(
    'results.sarif',
    '{ "version": "2.1.0", "runs": [{ "tool": { "driver": { "name": "scan" } }, "results": [] }] }',
  );
  return withProgram(repo, 'npm', 'node check.js');
}

async function defective() {
  const { repo, critic, author } = await reviewedDefect();
  const config = {
    reviewers: { critic: critic.will(changes(SUB_ADDS)).command },
    panel: ['critic'],
    author: author.will(reproduction()).command,
  };
  repo.write(`${repo.home}/.config/gainsay/config.yaml`, JSON.stringify(config));
  return repo;
}

function implemented() {
  const requirements = ['FR-001', 'FR-002', 'T001', 'T002'].map((id) => ({
    id,
    status: 'done',
    quote: 'writeCsv(rows)',
  }));
  const repo = withModels(repository(SPEC_KIT_FILES), { codex: [approve(), approve({ requirements })] });
  repo.git('checkout', '-qb', 'export');
  repo.commit({ 'export.js': 'writeCsv(rows);\n' });
  return repo;
}

const readExample = (path) => readFileSync(inProject(`examples/shop/${path}`), 'utf8');

function splitBill() {
  const repo = repository({ 'cart.cjs': readExample('base/cart.cjs') });
  addStandInSandbox(repo);
  repo.git('checkout', '-qb', 'split-bill');
  repo.commit({ 'cart.cjs': readExample('change/cart.cjs') });
  const recorded = (name) => model(repo, name, readExample(`recorded-${name}.json`)).command;
  const config = { reviewers: { codex: recorded('review') }, panel: ['codex'], author: recorded('reproduction') };
  repo.write(`${repo.home}/.config/gainsay/config.yaml`, JSON.stringify(config));
  return repo;
}

function fixSplit(repo, line) {
  if (line.startsWith('gainsay prove')) repo.write('cart.cjs', readExample('fix/cart.cjs'));
}

function ruled() {
  const repo = repository({ 'plan.md': PLAN, 'REVIEW.md': '- Money is whole cents, never a float.\n' });
  repo.git('checkout', '-qb', 'export');
  repo.commit({ 'export.js': 'export const rows = [];\n' });
  return withModels(repo, { codex: [approve()] });
}

async function leaking() {
  const repo = await planned();
  repo.write('client.js', `const client = new Client({ token: '${token('client')}' });\n`);
  return repo;
}

function reportedTwice() {
  const inOtherWords = {
    ...SHARED_FILE,
    title: 'Two exports at once share one temporary file',
    severity: 'minor',
    why: 'The second export overwrites the first.',
  };
  return withModels(repository({ 'plan.md': PLAN }), {
    codex: [changes(SHARED_FILE)],
    gemini: [changes(inOtherWords)],
  });
}

async function fixedAndTested() {
  const repo = await defective();
  repo.write('m.js', FIXED);
  repo.write('test/sub.js', SCRIPT);
  return withProgram(repo, 'npm', 'node test/sub.js');
}

function mend(repo, line) {
  if (line.includes('--addressed')) repo.write('plan.md', repo.read('plan.md').replace('Drop', 'Back up'));
}

function fillIn(repo, line) {
  if (line.includes('--file'))
    repo.write('answers.md', repo.read('answers.md').replace(/^Answer:$/m, 'Answer: deferred: One user only.'));
}

const on = (setUp, ...codes) => ({ setUp, codes });
const quoted = (setUp, ...codes) => ({ setUp, codes, isQuoted: true });

export const SETTINGS = {
  'README.md': ['test/package', 'test/package', { ...on(planned, 1, 0, 0, 0), between: mend }],
  'docs/configuration.md': [quoted(approvedThen('gainsay.yaml', 'policy:\n  require_person: true\n'), 1)],
  'docs/consolidate.md': [
    on(contradictory, 1, 4),
    on(specified, 4, 1, 4),
    on(reviewedSpec, 0, 0),
    on(hostedSpec, 4, 4, 0),
  ],
  'docs/consult.md': [on(consulted, 4, 4, 4)],
  'docs/context.md': [quoted(ruled, 0)],
  'docs/credentials.md': [quoted(leaking, 0)],
  'docs/feedback.md': [{ ...quoted(reviewed, 0, 0, 0), between: fillIn }],
  'docs/github.md': ['test/github/manual.test.js', 'test/github/action.test.js'],
  'docs/grouping.md': [quoted(reportedTwice, 1)],
  'docs/guarantees.md': [quoted(approvedThen('plan.md', PLAN.replace('Drop', 'Empty')), 1)],
  'docs/ledger.md': [quoted(reviewed, 0, 0), on(synced, 0, 0, 0)],
  'docs/library.md': [quoted(planned, 1)],
  'docs/plans.md': [on(implemented, 0, 0, 0)],
  'docs/prove.md': [{ ...quoted(splitBill, 1, 0, 0), between: fixSplit }, on(fixedAndTested, 0)],
  'docs/receive.md': [quoted(claimed, 0, 0, 0)],
  'docs/reports.md': [quoted(defective, 0, 0)],
  'docs/review.md': [quoted(planned, 1, 0, 0)],
  'docs/reviewers.md': [quoted(threeBackends, 0)],
  'docs/setup.md': [quoted(signedIn, 4, 0)],
  'docs/ui.md': [quoted(reviewed, 0, 0, 0)],
  'docs/verdicts.md': [quoted(reviewed, 1), on(reviewed, 0, 0, 0, 0), on(reviewed, 0), on(planned, 0, 0)],
  'docs/workflows.md': [quoted(defective, 4)],
};
