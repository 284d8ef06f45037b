import { isSecretName } from '../../credentials/credential-files.js';
import { isInstalledPackage } from './file-kinds.js';

export type LeftOutReason =
  | 'likely secret'
  | 'ignored'
  | 'lock file'
  | 'generated'
  | 'binary'
  | 'not UTF-8 text'
  | 'too large'
  | 'submodule'
  | 'in Git LFS'
  | 'behind a git filter';

/** A changed file that reviewers do not get in full. */
export interface LeftOut {
  path: string;
  reason: LeftOutReason;
  /** Whether it is text that people wrote, or may have written. Only a person can then approve the change. */
  needs_review: boolean;
}

/** What an agent CLI would load as instructions, or run, on finding it in its working folder. */
const AGENT_FILE =
  /(?:^|\/)(?:(?:claude|agents|gemini)(?:\.local|\.override)?\.md$|\.mcp\.json$|opencode\.jsonc?$|\.(?:claude|codex|gemini|opencode|agents)(?:\/|$)|\.github\/(?:copilot-instructions\.md$|mcp\.json$|(?:copilot|hooks)\/))/i;

/** These stay out of a reviewer's copy of the files. A change to one is still in the packet, as data. */
export function isAgentFile(path: string): boolean {
  return AGENT_FILE.test(path);
}

export function isHiddenFromCopy(path: string): boolean {
  return isAgentFile(path) || isSecretName(path) || isInstalledPackage(path);
}
