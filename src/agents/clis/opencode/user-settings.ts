import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { findHome } from '../../child-environment.js';
import type { CliCall } from '../driver.js';
import { parseJsonWithComments, readSettings } from '../files.js';

type Settings = Record<string, unknown>;

/** The user's choice of model, as PROVIDER/MODEL, and what they have set for that provider. */
export interface UserSettings {
  model: string | undefined;
  providerName: string;
  provider: Settings | undefined;
  /** Where the login is. */
  dataFolder: string;
}

const settingsSchema = z.object({
  model: z.string().optional(),
  provider: z.record(z.string(), z.looseObject({})).default({}),
});
const historySchema = z.object({
  recent: z.array(z.object({ providerID: z.string(), modelID: z.string() })).default([]),
});

export async function readUserSettings({ env, settingsFolder, model: named }: CliCall): Promise<UserSettings> {
  const inFolder = (folder: string): string[] => ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));
  // In OpenCode's own order, in which the last wins.
  const files = [
    ...[join(settingsFolder, 'config.json'), ...inFolder(settingsFolder)],
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...inFolder(join(findHome(env), '.opencode')),
    ...(env.OPENCODE_CONFIG_DIR ? inFolder(env.OPENCODE_CONFIG_DIR) : []),
  ];
  const layers = await Promise.all(
    files.map((file) => readSettings(file, (text) => parseJsonWithComments(anchorFiles(text, file)), settingsSchema)),
  );
  const stateFolder = join(env.XDG_STATE_HOME || join(findHome(env), '.local', 'state'), 'opencode');
  const [last] = (await readSettings(join(stateFolder, 'model.json'), JSON.parse, historySchema)).recent;
  const saved = layers
    .findLast((layer) => layer.model)
    ?.model?.replace(/\{env:([^}]+)\}/g, (_, name) => env[name] ?? '');
  const model = named || saved || (last && `${last.providerID}/${last.modelID}`);
  const providerName = model?.split('/')[0] ?? '';
  const parts: Settings[] = layers.map((layer) => layer.provider[providerName]).filter((part) => part !== undefined);
  return {
    ...{ model, providerName, provider: parts.length > 0 ? parts.reduce(mergeSettings) : undefined },
    dataFolder: join(env.XDG_DATA_HOME || join(findHome(env), '.local', 'share'), 'opencode'),
  };
}

/** `{file:PATH}` is relative to the file that holds it, and these settings move to another. */
function anchorFiles(text: string, file: string): string {
  const anchor = (path: string): string => resolve(dirname(file), path).replaceAll('\\', '/');
  return text.replace(/(?<=\{file:)[^~}][^}]*(?=\})/g, anchor);
}

function mergeSettings(earlier: Settings, later: Settings): Settings {
  const isObject = (value: unknown): value is Settings => value?.constructor === Object;
  const merged = Object.entries(later).map(([key, value]) => {
    const old = earlier[key];
    return [key, isObject(old) && isObject(value) ? mergeSettings(old, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}
