// Where a chain's bytes come from: the page itself, a file, or a URL that the reader gives.
import { causeOf, TickmarkError } from "../../../base/errors.ts";
import { MAX_PAGE_MIB } from "../receipt-limit.ts";

export interface Source {
  name: string;
  bytes: Uint8Array;
}

const FETCH_SECONDS = 120;

function refuseIfLarge(name: string, size: number): void {
  if (size > MAX_PAGE_MIB << 20)
    throw new TickmarkError(`${name} is over ${MAX_PAGE_MIB} MiB. Check it with \`tickmark receipt verify\`.`);
}

export function embeddedSource(holder: HTMLElement): Source {
  let text: string;
  try {
    text = atob(holder.textContent ?? "");
  } catch {
    throw new TickmarkError("The receipt in this page is damaged: it is not valid Base64.");
  }
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return { name: holder.dataset.name ?? "", bytes };
}

export async function fileSource(file: File): Promise<Source> {
  refuseIfLarge(file.name, file.size);
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

export async function urlSource(address: string): Promise<Source> {
  if (!/^https?:\/\//i.test(address)) throw new TickmarkError("Give a URL that starts with https:// or http://.");
  const signal = AbortSignal.timeout(FETCH_SECONDS * 1000);
  const response = await fetch(address, { credentials: "omit", cache: "no-store", signal }).catch((error) => {
    throw new TickmarkError(
      `The URL gave no answer that this page may read (${causeOf(error)}). Its server must allow other origins. ` +
        "Download the file, and open that.",
    );
  });
  if (!response.ok || !response.body) throw new TickmarkError(`The server answered with status ${response.status}.`);
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      refuseIfLarge(address, size);
      controller.enqueue(chunk);
    },
  });
  try {
    const bytes = await new Response(response.body.pipeThrough(limited)).arrayBuffer();
    return { name: address, bytes: new Uint8Array(bytes) };
  } catch (error) {
    // A browser hides the reason why a body ended.
    refuseIfLarge(address, size);
    throw new TickmarkError(`The download broke off: ${causeOf(error)}.`);
  }
}
