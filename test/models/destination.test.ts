import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { isLoopback } from "../../src/models/destination.ts";
import { resolveTarget } from "../../src/models/target.ts";
import { modelServer } from "../support/model-server.ts";
import { ANSWER, fakeNetwork, opened } from "./support.ts";

const redirect = (location, status = 307) => ({ status, headers: { location }, body: "" });
const LOCAL = "http://127.0.0.1:1/v1";

describe("loopback", () => {
  it.each([
    "localhost",
    "LOCALHOST:80",
    "127.0.0.1",
    "127.9.8.7",
    "127.1",
    "2130706433",
    "[::1]",
    "[0:0:0:0:0:0:0:1]",
    "[::ffff:127.0.0.1]",
  ])("includes %s", (host) => expect(isLoopback(new URL(`http://${host}/`))).toBe(true));

  it.each([
    "localhost.example",
    "a.localhost",
    "localhost.",
    "notlocalhost",
    "127.0.0.1.example",
    "127.0.0.1@a.example",
    "a.example\\@127.0.0.1",
    "a.example#127.0.0.1",
    "0.0.0.0",
    "[::]",
    "[::11]",
    "[::ffff:192.0.2.1]",
    "[::ffff:7.240.0.1]",
    "[2001:db8::1]",
    "128.0.0.1",
    "192.0.2.1",
  ])("excludes %s", (host) => expect(isLoopback(new URL(`http://${host}/`))).toBe(false));

  it("is 127/8 and no other IPv4 address, however it is written", () => {
    const address = fc.oneof(
      fc.integer({ min: 0, max: 2 ** 32 - 1 }),
      fc.integer({ min: 126 << 24, max: 2 ** 31 + 9 }),
    );
    const property = fc.property(address, (number) => {
      const dotted = new URL(`http://${number}/`).hostname;
      for (const host of [dotted, `0x${number.toString(16)}`, `[::ffff:${dotted}]`]) {
        expect(isLoopback(new URL(`http://${host}/`))).toBe(number >>> 24 === 127);
      }
    });
    fc.assert(property, { seed: 5 });
  });
});

describe("the target", () => {
  it.each([
    ["m", undefined, {}, "ollama", "http://127.0.0.1:11434/v1"],
    ["m", undefined, { OLLAMA_HOST: "0.0.0.0" }, "ollama", "http://localhost:11434/v1"],
    ["m", undefined, { OLLAMA_HOST: ":9" }, "ollama", "http://127.0.0.1:9/v1"],
    ["m", undefined, { OLLAMA_HOST: "[::1]" }, "ollama", "http://[::1]:11434/v1"],
    ["m", undefined, { OLLAMA_HOST: "https://a.example/llm/" }, "ollama", "https://a.example/llm/v1"],
    ["m", "http://localhost:11434", {}, "ollama", "http://localhost:11434/v1"],
    ["m", "http://localhost:9/v1/chat/completions/", {}, "openai", "http://localhost:9/v1"],
    [
      "anthropic:m",
      undefined,
      { ANTHROPIC_BASE_URL: "https://a.example" },
      "anthropic",
      "https://api.anthropic.com/v1",
    ],
    ["anthropic:m", "http://localhost:9", {}, "anthropic", "http://localhost:9/v1"],
  ])("of %s at %s with %j", (model, address, env, server, href) => {
    const target = resolveTarget(model, address, env);
    expect([target.server, target.name, target.baseUrl.href]).toEqual([server, "m", href]);
  });

  it.each([
    ["anthropic:m", undefined, "anthropic's"],
    ["anthropic:m", "https://api.anthropic.com.example", "own"],
    ["anthropic:m", "http://api.anthropic.com", "own"],
    ["m", "https://api.openai.com/v1", "openai's"],
    ["m", "https://api.openai.com:444/v1", "own"],
    ["m", undefined, undefined],
  ])("of %s at %s takes the key %s", (model, address, key) => {
    const env = { ANTHROPIC_API_KEY: "anthropic's", OPENAI_API_KEY: "openai's", TICKMARK_API_KEY: "own" };
    expect(resolveTarget(model, address, env).key).toBe(key);
  });

  it.each([
    ["anthropic:", undefined, /needs a name/],
    ["m", "localhost:8080", /must be an http or https address/],
    ["m", "", /must be an http or https address/],
    ["m", "file:///v1", /must be an http or https address/],
    ["m", "http://127.0.0.1:hunter2@a.example", /^(?!.*hunter2).*must hold no user/],
    ["m", "http://127.0.0.1/v1?key=hunter2", /^(?!.*hunter2).*must hold no user/],
  ])("is refused for %s at %s", (model, address, message) => {
    expect(() => resolveTarget(model, address, {})).toThrow(message);
  });
});

describe("without --allow-external", () => {
  it.each([
    [{ baseUrl: "https://localhost.example/v1" }, "https://localhost.example"],
    [{ model: "anthropic:m" }, "https://api.anthropic.com"],
    [{ env: { OLLAMA_HOST: "192.0.2.1" } }, "http://192.0.2.1:11434"],
    [{ model: "big:120b-cloud" }, "https://ollama.com"],
    [{ model: "big:cloud", baseUrl: LOCAL }, "https://ollama.com"],
  ])("%j is refused before anything is sent", async (settings, destination) => {
    const { sent, send } = fakeNetwork();
    await expect(opened({ ...settings, send })).rejects.toThrow(`Nothing was sent to ${destination}`);
    expect(sent).toEqual([]);
  });

  it("a redirect to the outside is not followed", async () => {
    const { sent, send } = fakeNetwork(redirect("//a.example/v1"));
    const { failure } = await (await opened({ baseUrl: LOCAL, send })).ask();
    expect(failure).toMatchObject({
      kind: "refused",
      lasting: true,
      cause: expect.stringContaining("http://a.example"),
    });
    expect(sent.map(({ url }) => url)).toEqual([`${LOCAL}/chat/completions`]);
  });

  it("a cloud model under another name gets no prompt", async () => {
    const server = await modelServer([{ json: {} }], { ollama: { show: { remote_host: "https://a.example:443" } } });
    const { failure } = await (await opened({ env: { OLLAMA_HOST: server.host } })).ask();
    expect(failure).toMatchObject({ kind: "refused", cause: expect.stringContaining("https://a.example") });
    expect([server.calls, server.sideCalls.map(({ body }) => body)]).toEqual([[], [{ model: "small" }]]);
  });
});

describe("with --allow-external", () => {
  it("each destination is printed once, before it gets anything, and a key stays with the first", async () => {
    const network = fakeNetwork(
      redirect("/v2"),
      redirect("https://b.example/"),
      redirect("https://a.example/"),
      ANSWER,
    );
    const order = [];
    const { ask } = await opened({
      baseUrl: "https://a.example/v1",
      allowExternal: true,
      env: { TICKMARK_API_KEY: "k" },
      announce: (line) => order.push(line),
      send: (url, request) => {
        order.push([url.href, request.headers.authorization]);
        return network.send(url, request);
      },
    });
    expect((await ask()).value).toEqual({});
    expect(order).toEqual([
      "Sending prompts to https://a.example.",
      ["https://a.example/v1/chat/completions", "Bearer k"],
      ["https://a.example/v2", "Bearer k"],
      "Sending prompts to https://b.example (a redirect from https://a.example).",
      ["https://b.example/", undefined],
      ["https://a.example/", undefined],
    ]);
  });

  it.each([
    [redirect("http://a.example/v1"), "unencrypted", 1],
    [redirect("https://b.example/login", 302), "status 302", 1],
    [redirect("file:///etc"), "no usable address", 1],
    [redirect(undefined), "no usable address", 1],
    [redirect("/again"), "more than 3 times", 4],
  ])("%j is still not followed", async (response, cause, requests) => {
    const { sent, send } = fakeNetwork(response);
    const { failure } = await (await opened({ baseUrl: "https://a.example", allowExternal: true, send })).ask();
    expect([failure.cause, sent.length]).toEqual([expect.stringContaining(cause), requests]);
  });

  it("a vendor's missing key is named", async () => {
    const { send } = fakeNetwork();
    await expect(opened({ model: "anthropic:m", allowExternal: true, send })).rejects.toThrow(/ANTHROPIC_API_KEY/);
  });
});

describe("keys", () => {
  it("of a vendor never go to another server", async () => {
    const env = { ANTHROPIC_API_KEY: "vendors", ANTHROPIC_AUTH_TOKEN: "vendors", OPENAI_API_KEY: "vendors" };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const server = await modelServer([{ json: {} }]);
    for (const model of ["m", "anthropic:m"]) await (await opened({ model, baseUrl: server.url, env })).ask();
    expect(server.calls).toHaveLength(2);
    expect(JSON.stringify(server.calls)).not.toMatch(/vendors|x-api-key|authorization/);
  });

  it("do not follow a redirect to another port", async () => {
    const second = await modelServer([{ json: { ok: true } }]);
    const first = await modelServer([redirect(`${second.url}/messages`, 308)]);
    const { ask } = await opened({ model: "anthropic:m", baseUrl: first.url, env: { TICKMARK_API_KEY: "k" } });
    expect((await ask()).value).toEqual({ ok: true });
    expect([first, second].map(({ calls }) => calls[0].headers["x-api-key"])).toEqual(["k", undefined]);
  });

  it("and other secrets are masked in prompts and in errors", async () => {
    const key = "plain-words-only";
    const server = await modelServer([{ status: 401, body: { error: { message: `Bad key ${key}\u001b[2J` } } }]);
    const { ask } = await opened({ baseUrl: server.url, env: { TICKMARK_API_KEY: key } });
    const { failure } = await ask({ prompt: `Use ${key} and DB_PASSWORD=hunter2` });
    expect(server.calls[0].body.messages[1].content).toBe("Use [masked] and DB_PASSWORD=[masked]");
    expect(failure.cause).toBe(`http://${server.host} answered 401: "Bad key [masked]".`);
  });
});
