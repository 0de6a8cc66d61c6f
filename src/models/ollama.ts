// What Ollama's OpenAI-compatible endpoint does not tell: where a model runs, and what it cut from a prompt.
import { asList, asNumber, asObject, asString, type JsonObject, tryParse } from "../base/json.ts";
import { statusError } from "./diagnosis.ts";
import type { Send } from "./http.ts";
import type { Target } from "./target.ts";

async function query(
  target: Target,
  send: Send,
  signal: AbortSignal,
  path: string,
  body?: object,
): Promise<JsonObject> {
  const response = await send(new URL(`${target.baseUrl.href.replace(/\/v1$/, "")}/api/${path}`), {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", ...(target.key && { authorization: `Bearer ${target.key}` }) },
    body: body && JSON.stringify(body),
    signal,
  });
  // With 404 the model is missing or this is no Ollama, and the call itself will say which.
  if (response.status >= 400 && response.status !== 404) throw statusError(response, target);
  return asObject(tryParse(response.body));
}

/** The service that prompts are passed on to. A cloud model can be copied to any name. */
export async function remoteHostOf(target: Target, send: Send, signal: AbortSignal): Promise<string | undefined> {
  return asString((await query(target, send, signal, "show", { model: target.name })).remote_host) || undefined;
}

/** The context that the model is loaded with. A request cannot set it, and a longer prompt is cut without an error. */
export async function loadedContextOf(target: Target, send: Send, signal: AbortSignal): Promise<number | undefined> {
  const names = [target.name, `${target.name}:latest`].map((name) => name.toLowerCase());
  const loaded = asList((await query(target, send, signal, "ps")).models).map(asObject);
  return asNumber(loaded.find(({ name }) => names.includes(asString(name)?.toLowerCase() ?? ""))?.context_length);
}
