import { posix } from 'node:path';
import { isSecretName } from './credential-files.js';

export type LeftOutReason = 'likely secret' | 'lock file' | 'generated';

export interface LeftOut {
  path: string;
  reason: LeftOutReason;
  /** Whether it is text that people wrote, or may have written. Only a person can then approve the change. */
  needs_review: boolean;
}

const LOCK = [
  /\.lockb?$/,
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|packages\.lock\.json|package\.resolved)$/,
  /^(?:gradle\.lockfile|\.terraform\.lock\.hcl)$/,
];
const GENERATED = [
  /\.min\.(?:js|css)$/,
  /\.(?:js|css)\.map$/,
  /\.pb\.(?:go|cc|h)$/,
  /_pb2(?:_grpc)?\.pyi?$/,
  /\.generated\.\w+$/,
];
const GENERATED_HEADER = /^\W{1,8}(?:@generated\b|Code generated .* DO NOT EDIT)/m;

/** What an agent CLI would load as orders, or run, on finding it in its working folder. */
const AGENT_FILE =
  /(?:^|\/)(?:(?:claude|agents|gemini)(?:\.local|\.override)?\.md$|\.mcp\.json$|\.(?:claude|codex|gemini|agents)(?:\/|$))/i;

/** Why a file is kept from reviewers, going by its name, or null. */
export function reasonByName(path: string): LeftOutReason | null {
  const name = posix.basename(path).toLowerCase();
  const matches = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(name));
  if (isSecretName(path)) return 'likely secret';
  if (matches(LOCK)) return 'lock file';
  return matches(GENERATED) || /(?:^|\/)node_modules\//.test(path) ? 'generated' : null;
}

export function reasonByContent(text: string): LeftOutReason | null {
  return GENERATED_HEADER.test(text.slice(0, 400)) ? 'generated' : null;
}

/** These stay out of a reviewer's copy of the files. A change to one is still in the packet, as data. */
export function isAgentFile(path: string): boolean {
  return AGENT_FILE.test(path);
}

export function isHiddenFromCopy(path: string): boolean {
  return isAgentFile(path) || reasonByName(path) !== null;
}
