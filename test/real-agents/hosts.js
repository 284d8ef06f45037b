import { CLIS } from './clis.js';

export const DONE = { text: 'Done.' };

/** How each CLI's model calls one of the server's tools. */
export const CALLS = {
  claude: (tool, input) => ({ tool: `mcp__gainsay__${tool}`, input }),
  codex: (tool, input) => ({ tool, namespace: 'mcp__gainsay', input }),
  gemini: (tool, input) => ({ tool: `mcp_gainsay_${tool}`, input }),
};

/** Gives `turns`, and then asks `after`. Codex waits only a second for a server, and lists its tools once it is up. */
export function onceServed(name, turns, after = () => DONE) {
  return (request) =>
    name === 'codex' && !request.body.includes('mcp__gainsay')
      ? CLIS.codex.shell('sleep 1')
      : (turns.shift() ?? after(request));
}
