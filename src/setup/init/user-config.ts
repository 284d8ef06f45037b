import { MAIN_CLI_NAMES } from '../../agents/clis/registry.js';
import { installedClis } from '../../agents/resolve.js';
import { tryOr } from '../../core/errors.js';
import { LINT } from '../../core/finding.js';
import { userConfigPath } from '../../workspace/config-files.js';
import { parseConfig } from '../../workspace/config-schema.js';
import { readTextFile } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Edit, wholeFile } from './edit.js';

/** A first configuration. It names the panel, so that an agent with a shorter PATH cannot quietly get a smaller one. */
export function userConfig(workspace: Workspace, prove: boolean): Edit {
  const path = userConfigPath(workspace);
  const clis = installedClis(workspace.env, MAIN_CLI_NAMES);
  const panel = clis.length > 0 && `panel: [${[LINT, ...clis].join(', ')}]`;
  const content = `# Who reviews, unless a repository's gainsay.yaml or --reviewer says otherwise.
${panel || `# panel: [${LINT}, local]`}

# More reviewers. Agents and repositories can choose them by name only.
# reviewers:
#   deep: claude:opus
#   local: ollama:qwen3:8b

# Have each serious finding of a review reproduced as a failing test. It costs a model call or more for each.
${prove ? '' : '# '}prove: true

# The commands that "gainsay receive" and "gainsay prove" may run to prove a fix.
# checks:
#   test: npm test
`;
  const edit = wholeFile(path, `your configuration, with ${panel || 'no panel yet'}`, content);
  return {
    ...edit,
    add(text) {
      if (text !== null) parseConfig(text, path, true);
      return edit.add(text);
    },
  };
}

/** Whether the user's own configuration has `prove: true`. */
export function provesByDefault(workspace: Workspace): boolean {
  const path = userConfigPath(workspace);
  // The file may be missing, or broken, which its edit reports.
  return tryOr(() => parseConfig(readTextFile(path), path, true).prove === true, false);
}
