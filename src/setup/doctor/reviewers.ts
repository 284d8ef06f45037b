import type { Readiness } from '../../agents/agent.js';
import { MAIN_CLI_NAMES } from '../../agents/clis/registry.js';
import { installedClis } from '../../agents/resolve.js';
import { errorMessage } from '../../core/errors.js';
import { LINT } from '../../core/finding.js';
import { examineAgent } from '../../review/prepare/default-panel.js';
import { listUsualPanel, resolvePanel } from '../../review/prepare/panel.js';
import type { Config } from '../../workspace/config.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Check } from './check.js';

type CheckResult = Omit<Check, 'kind' | 'name'>;

/** A check for each model in `chosen`, or else for each that is configured or might be installed; then the panel's. */
export async function checkReviewers(workspace: Workspace, config: Config, chosen: string[]): Promise<Check[]> {
  const installed = installedClis(workspace.env);
  const panel = chosen.length > 0 ? chosen : listUsualPanel(workspace, config);
  const author = config.author && config.author !== 'host' ? [config.author] : [];
  const configured = [...author, ...Object.keys(config.reviewers ?? {})];
  const others = chosen.length > 0 ? [] : [...new Set([...configured, ...MAIN_CLI_NAMES, ...installed])];
  const trusted = { ...config, panelFrom: null };

  const [members, unused] = await Promise.all([
    Promise.all(panel.map((entry) => checkEntry(workspace, chosen.length > 0 ? trusted : config, entry))),
    Promise.all(
      others
        .filter((entry) => !panel.includes(entry))
        .map(async (entry) => {
          const checks = await checkEntry(workspace, trusted, entry);
          const state = configured.includes(entry) || installed.includes(entry) ? 'warning' : 'absent';
          return checks.map((check): Check => (check.state === 'failed' ? { ...check, state } : check));
        }),
    ),
  ]);
  // As in a review, a default panel does without the installed CLIs that cannot work.
  const isDefault = chosen.length === 0 && !config.isPanelChosen;
  const checked = members.flat();
  const unusable = checked.filter(({ name, state }) => isDefault && state === 'failed' && installed.includes(name));
  const kept = checked.filter((check) => !unusable.includes(check));
  const unusableClis = unusable.map(({ name }) => name);
  if (isDefault && kept.length === 0) {
    const standby = listUsualPanel(workspace, { ...config, unusableClis });
    for (const check of unused.flat().filter(({ name }) => standby.includes(name))) {
      if (check.signed_in === false || check.signed_in === undefined) unusableClis.push(check.name);
      else kept.push(check);
    }
  }
  for (const check of kept.length > 0 ? unusable : []) {
    Object.assign(check, { state: 'warning', detail: `left out of the default panel: ${check.detail}` });
  }
  const panelResult = judgePanel(workspace, { ...config, unusableClis }, chosen, kept);
  return [...checked, ...unused.flat(), { kind: 'panel', name: 'panel', ...panelResult }];
}

/** Nothing for `lint`, which is always ready. */
async function checkEntry(workspace: Workspace, config: Config, entry: string): Promise<Check[]> {
  // A command's text may hold a secret.
  let name = entry.replace(/^([^:=]+)=.*|(^\s*(?:cmd|acp))\s*:.*/is, '$1$2');
  try {
    const [reviewer] = resolvePanel(workspace, { ...config, panel: [entry], isPanelChosen: true });
    if (!reviewer?.agent) return [];
    const { agent } = reviewer;
    name = reviewer.name;
    const readiness = await examineAgent(workspace, agent);
    return [{ kind: 'reviewer', name, ...judge(readiness) }];
  } catch (error) {
    workspace.signal?.throwIfAborted();
    return [{ kind: 'reviewer', name, state: 'failed', detail: errorMessage(error), cure: null }];
  }
}

function judge({ signedIn, how, signIn, caution, version }: Readiness): CheckResult {
  const facts = { version: version?.found ?? null, tested_version: version?.tested ?? null, signed_in: signedIn };
  if (!version) return { state: 'ok', detail: how, cure: null, ...facts };
  const { found, tested, install } = version;
  const cures = [
    signedIn === false && `${signIn}.`,
    signedIn === null && `If it is signed out: ${signIn}.`,
    found !== tested && `Check this version with "gainsay doctor --isolation", or run: ${install}`,
  ].filter(Boolean);
  return {
    state: signedIn === false ? 'failed' : cures.length > 0 ? 'warning' : 'ok',
    detail: `${found ?? 'an unknown version'} (${found === tested ? 'tested' : `the tested version is ${tested}`}), ${how}`,
    cure: [...cures, caution].filter(Boolean).join(' ') || null,
    ...facts,
  };
}

function judgePanel(workspace: Workspace, config: Config, chosen: string[], members: Check[]): CheckResult {
  const unready = members.filter(({ state }) => state === 'failed').map(({ name }) => name);
  if (unready.length > 0) {
    const cure = 'Mend what is named above, or choose others with "panel" in your configuration.';
    return { state: 'failed', detail: `not ready: ${unready.join(', ')}`, cure };
  }
  if (members.length === 0) {
    const cure = 'Install an agent CLI and sign in, or name a model under "panel" in your configuration.';
    return { state: 'failed', detail: `it has no model, and ${LINT} never approves`, cure };
  }
  try {
    const names = resolvePanel(workspace, config, chosen).map(({ name }) => name);
    return { state: 'ok', detail: names.join(', '), cure: null };
  } catch (error) {
    return { state: 'failed', detail: errorMessage(error), cure: null };
  }
}
