import { TickmarkError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { maskSecrets } from "../base/mask.ts";
import { createGate, isCloudModel, isLoopback, type Permission } from "./destination.ts";
import { CHECK_ADDRESS, connectionError, overflowStep, withoutKey } from "./diagnosis.ts";
import { failure, ModelError, type ModelFailure } from "./failure.ts";
import { type Send, send as sendHttp } from "./http.ts";
import { readJson } from "./json-answer.ts";
import { loadedContextOf, remoteHostOf } from "./ollama.ts";
import { type LanguageModel, loadProvider } from "./provider.ts";
import { type Environment, resolveTarget, type Target } from "./target.ts";
import { createTransport, type Wait } from "./transport.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;
/** Ollama's smallest default, and a common one for other local servers. */
const LOCAL_CONTEXT_TOKENS = 4096;
const HOSTED_CONTEXT_TOKENS = 32_768;

export interface ModelSettings extends Permission {
  /** The server's name for the model, or `anthropic:NAME`. */
  model: string;
  baseUrl?: string;
  /** For one call, with its retries. */
  timeoutSeconds?: number;
  env: Environment;
  send?: Send;
  wait?: Wait;
}

export interface Question {
  system: string;
  /** Sent as earlier turns of the conversation. */
  examples?: readonly { prompt: string; answer: string }[];
  prompt: string;
  /** A JSON Schema. The server is asked to follow it; the caller still validates the value. */
  schema: JsonObject;
  maxOutputTokens: number;
}

/** A count is absent when the server did not report it. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
}

/** With a failure, `text` is whatever the model did write. */
export type Answer = { usage: Usage } & ({ value: unknown } | { failure: ModelFailure; text: string });

export interface Model {
  /** The context that is safe to assume, for prompt and answer together. */
  contextTokens: number;
  /** Never rejects. */
  ask(question: Question): Promise<Answer>;
}

type Call = Parameters<LanguageModel["doGenerate"]>[0];
type Result = Awaited<ReturnType<LanguageModel["doGenerate"]>>;

/** Contacts nothing. Throws `TickmarkError` for bad settings, and for an outside destination without permission. */
export async function openModel(settings: ModelSettings): Promise<Model> {
  const target = resolveTarget(settings.model, settings.baseUrl, settings.env);
  const local = isLoopback(target.baseUrl);
  const cloud = local && isCloudModel(target.name);
  const gate = createGate(settings);
  if (!local) gate(target.baseUrl.origin);
  if (cloud) gate("https://ollama.com", `Ollama runs ${target.name} there`);
  if (!target.key && target.keyVariable !== "TICKMARK_API_KEY") {
    throw new TickmarkError(`${target.baseUrl.origin} needs a key. Put it in ${target.keyVariable}.`);
  }

  const transport = createTransport(gate, settings.send ?? sendHttp, settings.wait);
  const send: Send = (url, request) =>
    transport(url, request).catch((error) => {
      throw error instanceof ModelError ? error : connectionError(error, target);
    });
  const provider = await loadProvider(target, send);
  const seconds = settings.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const ollama = target.server === "ollama" && !cloud;

  async function generate(call: Call, signal: AbortSignal): Promise<Result> {
    const remote = ollama && (await remoteHostOf(target, send, signal));
    if (remote) gate(remote, `Ollama runs ${target.name} there`);
    return provider.doGenerate({ ...call, abortSignal: signal });
  }

  async function ask(question: Question): Promise<Answer> {
    const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
    let usage: Usage = {};
    try {
      const result = await generate(callFor(question, target), signal);
      usage = usageOf(result);
      const context = ollama ? await loadedContextOf(target, send, signal) : undefined;
      if (context && (usage.inputTokens ?? 0) >= context - 1) {
        const cause = `Ollama cut the prompt to fit its context of ${context} tokens.`;
        throw new ModelError("context_overflow", cause, overflowStep(target));
      }
      const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
      return { usage, ...readJson(text, result.finishReason.unified === "length") };
    } catch (error) {
      return { usage, text: "", failure: signal.aborted ? timedOut(target, seconds) : failureOf(error, target) };
    }
  }

  const small = target.server === "ollama" ? !cloud : local && target.server === "openai";
  return { contextTokens: small ? LOCAL_CONTEXT_TOKENS : HOSTED_CONTEXT_TOKENS, ask };
}

function callFor({ system, examples = [], prompt, schema, maxOutputTokens }: Question, target: Target): Call {
  const masked = (text: string) => maskSecrets(withoutKey(text, target));
  const turn = (role: "user" | "assistant", text: string) => ({
    role,
    content: [{ type: "text" as const, text: masked(text) }],
  });
  return {
    prompt: [
      { role: "system", content: masked(system) },
      ...examples.flatMap((example) => [turn("user", example.prompt), turn("assistant", example.answer)]),
      turn("user", prompt),
    ],
    responseFormat: { type: "json", schema },
    maxOutputTokens,
    temperature: 0,
  };
}

/** The SDK gives 0 for a count that was left out, and so do some servers. No call really takes or gives none. */
function usageOf({ usage }: Result): Usage {
  return { inputTokens: usage.inputTokens.total || undefined, outputTokens: usage.outputTokens.total || undefined };
}

function timedOut({ baseUrl }: Target, seconds: number): ModelFailure {
  const cause = `${baseUrl.origin} gave no answer within ${seconds} s.`;
  return failure("timeout", cause, "Raise --model-timeout, or use a smaller model.");
}

/** Anything but our own error is the SDK failing to read a response. */
function failureOf(error: unknown, { baseUrl, server }: Target): ModelFailure {
  if (error instanceof ModelError) return error.failure;
  const protocol = server === "anthropic" ? "Anthropic's" : "OpenAI's";
  return failure(
    "bad_response",
    `The reply from ${baseUrl.origin} does not follow ${protocol} protocol.`,
    CHECK_ADDRESS,
  );
}
