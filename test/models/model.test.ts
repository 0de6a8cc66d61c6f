import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_RESPONSE_BYTES } from "../../src/models/http.ts";
import { endsInLoop, readJson } from "../../src/models/json-answer.ts";
import { modelServer } from "../support/model-server.ts";
import { opened, QUESTION } from "./support.ts";

async function asked(steps, settings = {}) {
  const server = await modelServer(steps);
  const { ask, waits } = await opened({ baseUrl: server.url, ...settings });
  return { ...(await ask()), calls: server.calls, waits };
}

const error = (status, message, headers) => ({ status, headers, body: { error: { message } } });
const OK = { json: { ok: true } };

describe.each(["small", "anthropic:small", "anthropic:claude-sonnet-4-5"])("%s", (model) => {
  it("gets the schema and the limit, and gives a value and token counts", async () => {
    const { value, usage, calls } = await asked([OK], { model });
    expect({ value, usage }).toEqual({ value: { ok: true }, usage: { inputTokens: 100, outputTokens: 20 } });
    const { body } = calls[0];
    expect(body).toMatchObject({ model: model.replace("anthropic:", ""), max_tokens: 50, temperature: 0 });
    expect(
      body.response_format?.json_schema.schema ?? body.output_config?.format.schema ?? body.tools[0].input_schema,
    ).toMatchObject(QUESTION.schema);
  });

  it("leaves counts that were not reported unknown", async () => {
    expect((await asked([{ ...OK, usage: null }], { model })).usage).toEqual({});
  });

  it.each([
    ["cut_off", { text: '{"items":[{"a":1},{"a', cutOff: true }],
    ["cut_off", { text: "", cutOff: true }],
    ["looping", { text: `{"items":[${'{"quote":"again"},'.repeat(20)}{"quo`, cutOff: true }],
    ["broken_json", { text: "Sure! Here is {a list}." }],
  ])("reports %s and keeps the text", async (kind, step) => {
    expect(await asked([step], { model })).toMatchObject({ failure: { kind, lasting: false }, text: step.text });
  });

  it.each([
    ["model_missing", error(404, "The model `small` does not exist")],
    ["model_missing", error(404, "model: small")],
    ["unauthorised", error(401, "invalid x-api-key")],
    ["context_overflow", error(400, "prompt is too long: 250000 tokens > 200000 maximum")],
    ["context_overflow", error(400, "request (5000 tokens) exceeds the available context size (4096 tokens)")],
    ["context_overflow", { status: 413 }],
    ["schema_unsupported", error(400, "response_format json_schema is not supported with this model")],
    ["schema_unsupported", error(400, "small does not support tools")],
    ["rejected", { status: 404, body: "404 page not found" }],
    ["bad_response", { status: 200, body: "<html>Welcome</html>" }],
    ["bad_response", { status: 200, body: { choices: [] } }],
    ["too_large", { status: 200, body: " ".repeat(MAX_RESPONSE_BYTES + 1) }],
  ])("reports %s without trying again", async (kind, step) => {
    const { failure, calls } = await asked([step], { model });
    expect([failure.kind, calls.length]).toEqual([kind, 1]);
  });
});

describe("retries", () => {
  it("get past a reset, an overload and a rate limit, waiting as long as told", async () => {
    const { value, waits } = await asked(["reset", error(529, "busy"), error(429, "slow", { "retry-after": "7" }), OK]);
    expect({ value, waits }).toEqual({ value: { ok: true }, waits: [500, 1000, 7000] });
  });

  it("read a date in Retry-After", async () => {
    const { waits } = await asked([error(503, "", { "retry-after": "Wed, 01 Jan 2020 00:00:00 GMT" }), OK]);
    expect(waits).toEqual([0]);
  });

  it.each([
    ["server_error", error(500, "oops"), 4],
    ["unreachable", "reset", 4],
    ["rate_limited", error(429, "slow"), 4],
    ["rate_limited", error(429, "tomorrow", { "retry-after": "3600" }), 1],
  ])("end in %s", async (kind, step, attempts) => {
    const { failure, calls } = await asked([step]);
    expect([failure.kind, failure.lasting, calls.length]).toEqual([kind, true, attempts]);
  });

  it("drop the settings that a reasoning model rejects", async () => {
    const limit = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const temperature = error(400, "Unsupported value: 'temperature' does not support 0.");
    const { failure, calls } = await asked([limit, temperature, limit]);
    expect(calls.map(({ body }) => [body.max_tokens, body.max_completion_tokens, body.temperature])).toEqual([
      [50, undefined, 0],
      [undefined, 50, 0],
      [undefined, 50, undefined],
    ]);
    expect(failure.kind).toBe("rejected");
  });
});

describe("the time-out", () => {
  it.each(["hang", "stall", error(429, "slow", { "retry-after": "50" })])("covers %j", async (step) => {
    const { failure, usage } = await asked([step], { timeoutSeconds: 0.2, wait: undefined });
    expect([failure.kind, failure.nextStep, usage]).toEqual([
      "timeout",
      expect.stringContaining("--model-timeout"),
      {},
    ]);
  });
});

describe("Ollama", () => {
  const askOllama = async ({ host }) => (await opened({ env: { OLLAMA_HOST: host } })).ask();

  it("is reached as localhost", async () => {
    const { host } = await modelServer([OK]);
    expect((await askOllama({ host: host.replace("127.0.0.1", "localhost") })).value).toEqual({ ok: true });
  });

  it("is said not to be running", async () => {
    const server = await modelServer([]);
    await server.close();
    expect((await askOllama(server)).failure).toEqual({
      kind: "unreachable",
      cause: `No server is running at http://${server.host}.`,
      nextStep: 'Start Ollama with "ollama serve", or name another server with --base-url.',
      lasting: true,
    });
  });

  it("is told to pull a missing model", async () => {
    const { failure } = await askOllama(await modelServer([error(404, "model 'small' not found")]));
    expect([failure.kind, failure.nextStep]).toEqual(["model_missing", 'Run "ollama pull small".']);
  });

  it.each([
    [2048, "context_overflow"],
    [1500, undefined],
  ])("with a context of 2048 and a prompt of %i tokens gives %s", async (tokens, kind) => {
    const ollama = { ps: { models: [{ name: "small:latest", context_length: 2048 }] } };
    const { failure } = await askOllama(await modelServer([{ ...OK, usage: [tokens, 5] }], { ollama }));
    expect(failure?.kind).toBe(kind);
  });
});

describe("an answer", () => {
  it("is read from behind thoughts and a fence", () => {
    expect(readJson('<think>{"no"}</think>\n```json\n{"a":1}\n```', false)).toEqual({ value: { a: 1 } });
  });

  it("that is JSON is returned as it is", () => {
    const property = fc.property(fc.json(), (text) => {
      expect(readJson(text, false)).toEqual({ value: JSON.parse(text) });
    });
    fc.assert(property, { seed: 5 });
  });

  it("loops in white space, but not in a list of like items", () => {
    const items = Array.from({ length: 40 }, (_, index) => `{"quote":"Add step ${index}","kind":"define"}`);
    expect([endsInLoop(`{"a":${" \n".repeat(100)}`), endsInLoop(items.join(","))]).toEqual([true, false]);
  });
});
