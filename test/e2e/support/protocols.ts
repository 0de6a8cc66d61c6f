// One model reply in each vendor's streaming format. A reply is `{text}` or `{tool, input}`; Gemini's may be both.
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const plain = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

export function anthropicMessages({ text, tool, input }, id) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  return named([
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

export function openAiResponses({ text, tool, input }, id) {
  const item = tool
    ? { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, name: tool, arguments: JSON.stringify(input) }
    : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const response = { id: `resp_${id}`, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } };
  return named([
    { type: "response.created", response },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ]);
}

export function geminiContent({ text, tool, input }) {
  const parts = [text && { text }, tool && { functionCall: { name: tool, args: input } }].filter(Boolean);
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 };
  return plain([{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }]);
}

export function chatCompletions({ text, tool, input }, id) {
  const call = {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const chunk = (delta, finish_reason) => ({
    id: `chatcmpl_${id}`,
    object: "chat.completion.chunk",
    created: 1,
    model: "scripted",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const first = chunk({ role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) }, null);
  return `${plain([first, { ...chunk({}, tool ? "tool_calls" : "stop"), usage }])}data: [DONE]\n\n`;
}
