// A stand-in for an agent that speaks the Agent Client Protocol, built on the real SDK. Its argument is a JSON file:
// `turns` lists what it does for each message, and it logs what it was told beside that file.
import { appendFileSync, readFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, methods, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';

const file = process.argv[2];
const { turns, protocolVersion = 1 } = JSON.parse(readFileSync(file, 'utf8'));
const log = (entry) => appendFileSync(`${file}.log`, `${JSON.stringify(entry)}\n`);
const sessionId = 'session';
const levels = ['low', 'high'].map((value) => ({ value, name: value }));
const configOptions = [
  { id: 'depth', name: 'Depth', category: 'thought_level', type: 'select', currentValue: 'low', options: levels },
];
const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));

async function takeTurn({ params, client }) {
  log({ message: params.prompt[0].text, cwd: process.cwd(), env: process.env });
  const { tools = [], chunks = [], stopReason = 'end_turn', ...turn } = turns.length > 1 ? turns.shift() : turns[0];
  const update = (update) => client.notify(methods.client.session.update, { sessionId, update });
  const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  for (const tool of tools) {
    const toolCall = { toolCallId: 'call', title: 'A tool', ...tool };
    await say('Let me look.');
    await update({ sessionUpdate: 'tool_call', ...toolCall });
    const { outcome } = await client.request(methods.client.session.requestPermission, {
      sessionId,
      toolCall,
      options,
    });
    log({ answer: outcome.optionId });
  }
  for (const chunk of chunks) await say(chunk);
  if (turn.crash) process.stderr.write(turn.crash, () => process.exit(3));
  if (turn.hang || turn.crash) await new Promise(() => {});
  if (turn.signedOut) throw RequestError.authRequired();
  return { stopReason, usage: turn.usage };
}

agent()
  .onRequest(methods.agent.initialize, () => ({ protocolVersion }))
  .onRequest(methods.agent.session.new, () => ({ sessionId, configOptions }))
  .onRequest(methods.agent.session.setConfigOption, ({ params }) => {
    log({ effort: params.value });
    return { configOptions };
  })
  .onRequest(methods.agent.session.prompt, takeTurn)
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
