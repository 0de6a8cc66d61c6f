// Every request to a model passes through here: the gate, redirects and retries.
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../base/errors.ts";
import { asString } from "../base/json.ts";
import { type Gate, isLoopback } from "./destination.ts";
import { ModelError } from "./failure.ts";
import type { Incoming, Outgoing, Send } from "./http.ts";

const MAX_RETRIES = 3;
const MAX_REDIRECTS = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const PASSING_ERRORS = new Set(["ECONNRESET", "EPIPE", "ETIMEDOUT", "EAI_AGAIN"]);
const PUBLIC_HEADERS = /^(?:content-type|user-agent|anthropic-(?:version|beta))$/i;

export type Wait = (milliseconds: number, signal: AbortSignal) => Promise<void>;

const pause: Wait = (milliseconds, signal) => sleep(milliseconds, undefined, { signal });

/** The result is the last response, whatever its status. It throws if there was none. */
export function createTransport(gate: Gate, send: Send, wait: Wait = pause): Send {
  async function follow(start: URL, first: Outgoing): Promise<Incoming> {
    let [url, request] = [start, first];
    for (let hops = 0; ; hops++) {
      if (!isLoopback(url)) gate(url.origin, hops > 0 ? `a redirect from ${start.origin}` : undefined);
      const response = await send(url, request);
      if (response.status < 300 || response.status >= 400) return response;
      const next = redirectTarget(url, response, hops);
      if (next.origin !== url.origin) {
        const headers = Object.entries(request.headers).filter(([name]) => PUBLIC_HEADERS.test(name));
        request = { ...request, headers: Object.fromEntries(headers) };
      }
      url = next;
    }
  }

  return async (url, request) => {
    for (let retries = 0; ; retries++) {
      let delay = FIRST_WAIT_MS * 2 ** retries;
      try {
        const response = await follow(url, request);
        delay = retryAfter(response) ?? delay;
        if (!mayPass(response.status) || retries === MAX_RETRIES || delay > LONGEST_WAIT_MS) return response;
      } catch (error) {
        if (request.signal.aborted || retries === MAX_RETRIES || !PASSING_ERRORS.has(errorCode(error) ?? ""))
          throw error;
      }
      await wait(delay, request.signal);
    }
  };
}

function mayPass(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

/** The header gives seconds or a date. */
function retryAfter({ headers }: Incoming): number | undefined {
  const value = asString(headers["retry-after"])?.trim() ?? "";
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delay) ? undefined : Math.max(delay, 0);
}

function redirectTarget(from: URL, { status, headers }: Incoming, hops: number): URL {
  const unfollowed = (what: string) =>
    new ModelError("refused", `${from.origin} ${what}.`, "Give the server's final address in --base-url.");
  const location = asString(headers.location);
  const next = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!next || !/^https?:$/.test(next.protocol) || next.username || next.password) {
    throw unfollowed("redirects to no usable address");
  }
  // The other statuses ask for the request to be repeated without its body.
  if (status !== 307 && status !== 308) throw unfollowed(`redirects to ${next.origin} with status ${status}`);
  if (from.protocol === "https:" && next.protocol === "http:")
    throw unfollowed(`redirects to unencrypted ${next.origin}`);
  if (hops === MAX_REDIRECTS) throw unfollowed(`redirects more than ${MAX_REDIRECTS} times`);
  return next;
}
