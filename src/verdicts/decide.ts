import { requireCase } from '../cases/find-case.js';
import { record } from '../cases/record.js';
import { GainsayError } from '../core/errors.js';
import { citedPaths, findingNamed } from '../core/finding.js';
import { type History, listObstacles } from '../core/obstacles.js';
import type { Policy } from '../core/policy.js';
import { type FindingView, findingView } from '../core/public-views.js';
import type { Channel } from '../core/run.js';
import type { Draft, Transaction } from '../ledger/append.js';
import { viewLedger } from '../ledger/view.js';
import { loadConfig } from '../workspace/config.js';
import { type Context, openWorkspace } from '../workspace/workspace.js';
import { writeFeedback } from './feedback.js';
import { type InTheWay, readInTheWay } from './in-the-way.js';
import { refuseIfAgent, warnIfUnsigned } from './person.js';

export interface DecideOptions extends Context {
  case: string;
  finding: string;
  /** The decision, in the person's own words. */
  text: string;
}

export interface DecideResult extends InTheWay {
  case: string;
  finding: FindingView;
  /** The labels of the findings that still need a person. */
  undecided: string[];
  warnings: string[];
}

/** Records a person's decision on a finding. The next round is shown it, and checks that the subject follows it. */
export async function decide(options: DecideOptions): Promise<DecideResult> {
  const workspace = openWorkspace(options);
  refuseIfAgent(workspace.env, 'decide a finding');
  const text = options.text.trim();
  if (text === '') throw new GainsayError('empty-answer', 'A decision cannot be empty. Say what you decided.');
  const config = await loadConfig(workspace);
  const known = requireCase(viewLedger(workspace.store), options.case);

  const kase = await record(workspace, (transaction) => {
    const draft = transaction.draft(known);
    const { id, state, disposition } = findingNamed(draft.kase, options.finding);
    if (state !== 'decided' || disposition?.text !== text) addDecision(draft, id, { text, via: 'command' });
    return draft.kase;
  });
  warnIfUnsigned(
    workspace,
    kase.events.findLast(({ type }) => type === 'finding.answered'),
  );
  if (config.feedback !== 'off') await writeFeedback(workspace, kase);
  return {
    case: kase.label,
    finding: findingView(kase, findingNamed(kase, options.finding)),
    undecided: kase.findings
      .filter(({ awaitsPerson, state }) => awaitsPerson && state !== 'addressed')
      .map(({ label }) => label),
    ...(await readInTheWay(workspace, config, kase)),
    warnings: workspace.warnings,
  };
}

/** An override is the person's decision on every finding in the way, so that later rounds are told of it. */
export function overrideFindings(transaction: Transaction, history: History, policy: Policy, text: string): void {
  for (const obstacle of listObstacles(history, policy)) {
    if (!('finding' in obstacle) || obstacle.kind === 'answered') continue;
    addDecision(transaction.draft(obstacle.kase), obstacle.finding.id, { text, via: 'command' }, true);
  }
}

/** A person's answer to a workflow's question decides its finding. One that an agent relayed is only the agent's word. */
export function decideByAnswer(draft: Draft, finding: string, words: PersonWords): void {
  const isAwaited = draft.kase.findings.some(({ id, awaitsPerson }) => id === finding && awaitsPerson);
  if (isAwaited && words.via !== 'relayed') addDecision(draft, finding, words);
}

type PersonWords = { text: string; via: Channel };

function addDecision(draft: Draft, finding: string, { text, via }: PersonWords, override = false): void {
  const settles = citedPaths(draft.kase.findings.filter(({ id }) => id === finding));
  draft.add({ type: 'finding.answered', finding, disposition: { workflow: 'decide', text, via, override }, settles });
}
