import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GainsayError, hasCode } from '../core/errors.js';
import { keepStricter, type Policy } from '../core/policy.js';
import type { Subject } from '../core/subject.js';
import { normalized } from '../core/text.js';
import { requireCommit } from '../git/base.js';
import { hasUsualName } from '../git/branches.js';
import type { Signers } from '../git/repository.js';
import { type ParsedConfig, readBaseConfig } from './base-config.js';
import {
  type ConfigText,
  readFromCommit,
  readFromDisk,
  repositoryFiles,
  strayFiles,
  userFiles,
} from './config-files.js';
import type { ConfigFile } from './config-schema.js';
import { isInside, projectRoot, realPath } from './files.js';
import { isAsInitWroteIt } from './init-footer.js';
import { requireRepository, type Workspace } from './workspace.js';

export interface Config extends ConfigFile {
  /** The stricter of the base's and the work tree's, so that a change cannot loosen its own review. */
  policy: Policy;
  /** For a subject that is no git change. An uncommitted edit of the policy is no part of it, and applies as written. */
  filePolicy: Policy;
  signers?: Signers | undefined;
  /** The commit that the repository's settings were read from, if that was not the work tree. */
  revision?: string | undefined;
  /** The file that chose the panel, and whether it may name more than configured reviewers and agent CLIs. */
  panelFrom: { file: string; trusted: boolean } | null;
  /** Whether a person chose the panel. One that `init` wrote is only a list of the CLIs that were installed. */
  isPanelChosen?: boolean;
  /** The agent CLIs that `leaveOutUnusableClis` found cannot work. */
  unusableClis?: string[];
}

type ConfigLayer = ParsedConfig & { trusted: boolean };

/** Reads the configuration, and sets `store.team`, which decides the base of every change and which events are signed. */
export async function loadConfig(workspace: Workspace, revision?: string): Promise<Config> {
  // A misspelt revision must not pass for one that has no policy.
  if (revision !== undefined) requireCommit(requireRepository(workspace, 'reading policy from a commit'), revision);
  const config = await readConfig(workspace, revision);
  const team = { base: config.base, signers: config.signers };
  // These differ in a consultation, which has a ledger of its own.
  for (const store of [workspace.store, workspace.repo]) if (store) store.team = team;
  return config;
}

/** The user's file, then the repository's, then `--config`: the later wins. `revision` reads the repository's there. */
async function readConfig(workspace: Workspace, revision?: string): Promise<Config> {
  const { repo, cwd, configFile } = workspace;
  const user = await parseLayer(workspace, readFromDisk(userFiles(workspace)), true);
  const source =
    repo && revision ? readFromCommit(repo, revision, configFile) : readFromDisk(repositoryFiles(workspace));
  const own = await parseLayer(workspace, source, false);
  const given = await parseLayer(workspace, readFromDisk(configFile ? [configFile] : []), true);
  for (const file of strayFiles(workspace)) {
    workspace.warn(`${file} is not read. A repository's settings go in ${join(repo?.root ?? cwd, 'gainsay.yaml')}.`);
  }
  const atBase = repo && revision === undefined ? await readBaseConfig(workspace, repo, own?.settings.base) : own;

  const ownLayers = [user, own, given].filter((layer) => layer !== null);
  const baseLayers = [user, atBase && { ...atBase, trusted: false }, given].filter((layer) => layer !== null);
  const [config, accepted] = [merge(ownLayers), merge(baseLayers)];
  const policy = keepStricter(accepted.policy, config.policy);
  const base = accepted.base ?? (hasUsualName(config.base ?? '') ? config.base : undefined);
  const signers = readSigners(baseLayers) ?? readSigners(ownLayers);

  const ignored = listDifferences({ ...config.policy, base: config.base }, { ...policy, base });
  if (ignored.length > 0) {
    workspace.warn(
      `A change cannot loosen its own review. For changes, these settings apply once they are merged: ${ignored.join(', ')}.`,
    );
  }
  const isDraft =
    repo &&
    listDifferences({ ...policy }, { ...config.policy }).length > 0 &&
    !isSameText(own, readFromCommit(repo, 'HEAD', configFile));
  return {
    ...config,
    base,
    signers,
    revision,
    policy,
    filePolicy: isDraft ? { ...config.policy, signers: policy.signers } : policy,
  };
}

/** The configuration as a commit has it, or null if it is not valid there: the change under review may be what mends it. */
export async function readConfigIfValid(workspace: Workspace, commit: string): Promise<Config | null> {
  try {
    // Whatever is worth a warning was said when the work tree's settings were read.
    return await readConfig({ ...workspace, warn: () => {} }, commit);
  } catch (error) {
    if (hasCode(error, 'bad-config')) return null;
    throw error;
  }
}

/** For code that needs `store.team`, and no other setting. */
export async function ensureConfigLoaded(workspace: Workspace): Promise<void> {
  if (!workspace.store.team) await loadConfig(workspace);
}

export function policyFor({ policy, filePolicy }: Config, subject: Subject | null): Policy {
  return subject?.kind === 'change' ? policy : filePolicy;
}

async function parseLayer(
  workspace: Workspace,
  source: ConfigText | null,
  trusted: boolean,
): Promise<ConfigLayer | null> {
  if (!source) return null;
  const settings = (await import('./config-schema.js')).parseConfig(source.text, source.file, trusted);
  const root = projectRoot(workspace);
  const paths = { feedback_file: settings.feedback_file, 'policy.signers': settings.policy?.signers };
  for (const [key, path] of Object.entries(paths)) {
    if (trusted || !path || isInside(root, realPath(resolve(root, path)))) continue;
    throw new GainsayError('bad-config', `${source.file}: "${key}" must be inside the repository.`);
  }
  return { ...source, settings, trusted };
}

function merge(layers: ConfigLayer[]): Omit<Config, 'filePolicy'> {
  let config: Omit<Config, 'filePolicy'> = { policy: {}, panelFrom: null };
  for (const { file, text, trusted, settings } of layers) {
    config = {
      ...config,
      ...settings,
      reviewers: { ...config.reviewers, ...settings.reviewers },
      checks: { ...config.checks, ...settings.checks },
      policy: { ...config.policy, ...settings.policy },
      panelFrom: settings.panel ? { file, trusted } : config.panelFrom,
      isPanelChosen: settings.panel ? !(trusted && isAsInitWroteIt(text)) : config.isPanelChosen,
    };
  }
  return config;
}

function readSigners(layers: ConfigLayer[]): Signers | undefined {
  const layer = layers.findLast(({ settings }) => settings.policy?.signers);
  const file = layer?.settings.policy?.signers;
  return layer && file ? { file, text: `${normalized(layer.readBeside(file))}\n` } : undefined;
}

function listDifferences(wanted: Record<string, unknown>, applied: Record<string, unknown>): string[] {
  return Object.keys(wanted).filter(
    (key) => wanted[key] !== undefined && !isDeepStrictEqual(wanted[key], applied[key]),
  );
}

function isSameText(one: ConfigText | null, other: ConfigText | null): boolean {
  return normalized(one?.text ?? '').trim() === normalized(other?.text ?? '').trim();
}
