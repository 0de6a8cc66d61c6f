// A scripted model on a loopback port. It speaks OpenAI's and Anthropic's protocols, and Ollama's two side calls.
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";

function completion({ text, cutOff, usage }) {
  return {
    choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: cutOff ? "length" : "stop" }],
    usage: usage ? { prompt_tokens: usage[0], completion_tokens: usage[1] } : undefined,
  };
}

/** A model without structured output is made to answer through a tool. */
function message({ text, json, cutOff, usage }, { tools }) {
  const viaTool = tools && json !== undefined;
  return {
    type: "message",
    content: [viaTool ? { type: "tool_use", id: "1", name: tools[0].name, input: json } : { type: "text", text }],
    stop_reason: cutOff ? "max_tokens" : viaTool ? "tool_use" : "end_turn",
    usage: { input_tokens: usage?.[0] ?? 0, output_tokens: usage?.[1] ?? 0 },
  };
}

/**
 * Each call takes the next step, and the last one repeats. A step, or a function from the request's body to one, is
 * - `{ json }` or `{ text, cutOff }`: the model's answer, with `usage: [input, output]` or `usage: null`;
 * - `{ status, headers, body }`: a response as it is;
 * - `"reset"`, `"hang"` or `"stall"` (which starts a response and never ends it).
 * `ollama` holds the bodies of `/api/show` and `/api/ps`. The server closes when the test ends.
 */
export async function modelServer(steps, { ollama = {} } = {}) {
  const calls = [];
  const sideCalls = [];
  const server = createServer(async (request, response) => {
    const raw = await readText(request);
    const seen = { path: request.url, headers: request.headers, raw, body: raw ? JSON.parse(raw) : undefined };
    const reply = (status, body, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(typeof body === "string" ? body : JSON.stringify(body));

    if (request.url.startsWith("/api/")) {
      sideCalls.push(seen);
      const body = ollama[request.url.slice("/api/".length)];
      return reply(body ? 200 : 404, body ?? { error: "not found" });
    }
    const next = steps[Math.min(calls.length, steps.length - 1)];
    const step = typeof next === "function" ? next(seen.body) : next;
    calls.push(seen);
    if (step === "reset") return request.socket.destroy();
    if (step === "stall") return response.write("{");
    if (step === "hang") return;
    if (step.status) return reply(step.status, step.body ?? "", step.headers);
    const answer = { text: JSON.stringify(step.json), usage: [100, 20], ...step };
    reply(200, request.url.endsWith("/messages") ? message(answer, seen.body) : completion(answer));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}/v1`, calls, sideCalls, close };
}
