/** The least of each streaming protocol that its clients accept. */
export const PROTOCOLS = {
  anthropic: { path: /^\/[\w/]*messages(\?|$)/, events: anthropicEvents },
  responses: { path: /^\/[\w/]*responses$/, events: responsesEvents },
  chat: { path: /^\/[\w/]*chat\/completions$/, events: chatEvents },
  ollama: { path: /^\/api\/chat$/, events: ollamaEvents },
  gemini: { path: /^\/.*:streamGenerateContent/, events: geminiEvents },
};

function anthropicEvents({ id, text, tool, input, cutOff, refused, usage }, model) {
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [] };
  const block = tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' };
  const delta = tool ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text };
  const reason = refused ? 'refusal' : cutOff ? 'max_tokens' : tool ? 'tool_use' : 'end_turn';
  return [
    { type: 'message_start', message: { ...message, usage: { input_tokens: usage.input, output_tokens: 0 } } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage: { output_tokens: usage.output } },
    { type: 'message_stop' },
  ];
}

function responsesEvents({ id, text, tool, namespace, input, cutOff, refused, usage }, model) {
  const call = { id, call_id: id, name: tool, namespace, status: 'completed' };
  const item = !tool
    ? { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] }
    : typeof input === 'string'
      ? { type: 'custom_tool_call', ...call, input }
      : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
  const place = { item_id: id, output_index: 0, content_index: 0 };
  const response = { id: `resp_${id}`, created_at: 0, model };
  const ending = {
    usage: { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output },
    incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
  };
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.added', output_index: 0, item: tool ? item : { ...item, content: [] } },
    ...(tool ? [] : [{ type: `response.${refused ? 'refusal' : 'output_text'}.delta`, ...place, delta: text }]),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: cutOff ? 'response.incomplete' : 'response.completed', response: { ...response, ...ending } },
  ];
}

function geminiEvents({ text, tool, input, cutOff, refused, usage }) {
  const part = tool ? { functionCall: { name: tool, args: input } } : { text };
  return [
    { candidates: [{ content: { role: 'model', parts: [part] } }] },
    {
      candidates: [
        {
          content: { role: 'model', parts: [{ text: '' }] },
          finishReason: refused ? 'SAFETY' : cutOff ? 'MAX_TOKENS' : 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output },
    },
  ];
}

function chatEvents({ id, text, tool, input, cutOff, refused, usage }) {
  const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
  const reason = cutOff ? 'length' : tool ? 'tool_calls' : 'stop';
  return [
    {
      id,
      choices: [
        {
          index: 0,
          delta: {
            role: 'assistant',
            ...(tool ? { tool_calls: [call] } : { [refused ? 'refusal' : 'content']: text }),
          },
        },
      ],
    },
    {
      id,
      choices: [{ index: 0, delta: {}, finish_reason: reason }],
      usage: {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        cost: usage.cost,
      },
    },
  ];
}

function ollamaEvents({ text = '', tool, input, cutOff, usage }) {
  const calls = tool && [{ function: { name: tool, arguments: input } }];
  const counts = { prompt_eval_count: usage.input, eval_count: usage.output };
  return [
    { message: { role: 'assistant', content: text, tool_calls: calls }, done: false },
    { message: { role: 'assistant', content: '' }, done: true, done_reason: cutOff ? 'length' : 'stop', ...counts },
  ];
}
