import { resolveAgent } from '../../src/agents/resolve.ts';
import { temporaryFolder } from '../support/sandbox.js';

export const SCHEMA = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: { colour: { type: 'string' } },
  required: ['colour'],
  additionalProperties: false,
};

/** One call of the agent that `settings`, or a bare spec, names. */
export function call(settings, env, request = {}) {
  return resolveAgent(typeof settings === 'string' ? { spec: settings } : settings, env).call({
    prompt: 'Our instructions.',
    packet: 'The packet.',
    schema: null,
    access: { kind: 'none' },
    scratch: temporaryFolder(),
    timeoutSeconds: 100,
    ...request,
  });
}
