// The Action works in an empty repository of its own. The job's checkout may be shallow, a merge commit or a fork's, with
// a ledger and a policy of its own making, so it plays no part.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { annotate, log, setOutputs, summarize } from './runner.js';

const { env } = process;
const LEVELS = { blocker: 'error', major: 'error', minor: 'warning', question: 'notice' };

const folder = mkdtempSync(join(env.RUNNER_TEMP, 'gainsay-'));
try {
  process.exitCode = main();
} catch (error) {
  annotate('error', error.message);
  summarize('error', error.message);
  setOutputs({ result: 'error' });
  process.exitCode = 2;
} finally {
  rmSync(folder, { recursive: true, force: true });
}

function main() {
  const command = choice('command', ['gate', 'review']);
  const [post, push] = ['post', 'push'].map((name) => choice(name, ['false', 'true']) === 'true');
  const pull = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')).pull_request;
  if (!pull) throw new Error(`This runs on pull_request and pull_request_target, and not on ${env.GITHUB_EVENT_NAME}.`);

  git('init', '--quiet');
  git('config', 'user.name', 'github-actions');
  git('config', 'user.email', 'github-actions@users.noreply.github.com');
  git('remote', 'add', 'origin', `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}.git`);
  sync('--no-push');
  const outcome = command === 'gate' ? gate(pull) : review(pull, { post, push });
  report(outcome);
  return outcome.passed ? 0 : 1;
}

/** The check belongs to the commit of its event, which may no longer be the pull request's head. */
function gate({ number, head, base, state }) {
  const refs = { head: `refs/gainsay/pull/${number}`, base: `refs/remotes/origin/${base.ref}` };
  const start = state === 'closed' ? base.sha : `refs/heads/${base.ref}`;
  git('fetch', '--quiet', '--no-tags', 'origin', `+${head.sha}:${refs.head}`, `+${start}:${refs.base}`);
  const ask = (commit) => gainsay('gate', '--commit', commit, '--base', refs.base, '--policy-from', refs.base);
  // An earlier revision's case is named after the pull request or, by way of GITHUB_HEAD_REF, after its branch.
  let answer = ask(refs.head);
  if (answer.state === 'never-reviewed') {
    git('update-ref', '--no-deref', 'HEAD', head.sha);
    answer = ask(head.sha);
  }
  const next = `To open it: "gainsay review --pr ${number}", then "gainsay sync", then run this job again.`;
  return {
    passed: answer.open,
    title: `the gate is ${answer.open ? 'open' : 'closed'}`,
    text: [answer.message, ...answer.changed, ...(answer.open ? [] : [next])].join('\n'),
    result: answer.state,
    name: answer.case,
    // Lines of another revision would point at the wrong code.
    findings: answer.case && answer.state !== 'edited' ? gainsay('status', answer.case).findings : [],
  };
}

function review({ number, head }, { post, push }) {
  const reviewers = (env.INPUT_REVIEWERS ?? '').split('\n').filter((line) => line.trim());
  const flags = [...reviewers.map((spec) => `--reviewer=${spec.trim()}`), ...(post ? ['--post'] : [])];
  let round;
  try {
    round = gainsay('review', '--pr', `${number}`, ...flags);
  } finally {
    // A round that could not be posted is paid for all the same.
    if (push) sync();
  }
  if (round.pull.head !== head.sha) {
    throw new Error(`The head has moved on from ${head.sha}, so the review of ${round.pull.head} says nothing of it.`);
  }
  const failures = round.reviews.filter(({ error }) => error).map(({ reviewer, error }) => `${reviewer}: ${error}`);
  const lines = [`The outcome of case ${round.case} is "${round.outcome}".`, round.reason, ...failures];
  return {
    passed: round.outcome === 'approved',
    title: round.outcome,
    text: lines.filter(Boolean).join('\n'),
    result: round.outcome,
    name: round.case,
    findings: [...round.findings, ...round.earlier],
  };
}

function report({ passed, title, text, result, name, findings }) {
  annotate(passed ? 'notice' : 'error', text);
  for (const finding of findings.filter(({ state }) => state === 'open')) {
    const place = finding.grounding === 'missing' ? {} : { file: finding.path, line: finding.line };
    const level = passed ? 'notice' : LEVELS[finding.severity];
    annotate(level, finding.why || finding.title, { title: `${finding.id}: ${finding.title}`, ...place });
  }
  summarize(title, text, name ? gainsay('export', name, '--format', 'markdown').text : '');
  setOutputs({ result, case: name });
}

function choice(name, values) {
  const value = env[`INPUT_${name.toUpperCase()}`]?.trim().toLowerCase() || values[0];
  if (values.includes(value)) return value;
  throw new Error(`The input "${name}" must be ${values.join(' or ')}, and it is "${value}".`);
}

function sync(...flags) {
  if (!gainsay('sync', 'origin', ...flags).ok) {
    throw new Error('The ledger is damaged or was rewritten. Run "gainsay sync" and "gainsay fsck" in a clone.');
  }
}

function gainsay(...args) {
  const { stdout, stderr } = run(process.execPath, [join(env.GITHUB_ACTION_PATH, 'dist/cli.js'), ...args, '--json']);
  log(stderr);
  const result = JSON.parse(stdout || '{ "error": { "message": "Gainsay did not run. The log says why." } }');
  if (result.error) throw new Error(result.error.message);
  return result;
}

function git(...args) {
  const { status, stderr } = run('git', args);
  if (status !== 0) throw new Error(`git ${args[0]} failed. Check that the token has "contents: read".\n${stderr}`);
}

/** The token is in no argument and no file, and git sends it to this one server. */
function run(program, args) {
  const login = Buffer.from(`x-access-token:${env.INPUT_TOKEN}`).toString('base64');
  const result = spawnSync(program, args, {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: {
      ...env,
      ...{
        GH_HOST: undefined,
        GH_TOKEN: undefined,
        GH_ENTERPRISE_TOKEN: undefined,
        GITHUB_ENTERPRISE_TOKEN: undefined,
      },
      GH_REPO: env.GITHUB_REPOSITORY,
      GITHUB_TOKEN: env.INPUT_TOKEN,
      GIT_TERMINAL_PROMPT: '0',
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `http.${env.GITHUB_SERVER_URL}/.extraheader`,
      GIT_CONFIG_VALUE_0: `Authorization: Basic ${login}`,
    },
  });
  if (result.error) throw result.error;
  return result;
}
