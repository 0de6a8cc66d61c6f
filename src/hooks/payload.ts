import { TickmarkError } from "../base/errors.ts";
import { isObject, type JsonObject, tryParse } from "../base/json.ts";

const MAX_BYTES = 128 << 20;
const PATIENCE_MS = 3000;

/** The JSON object on standard input, as soon as it is whole: a client need not close the stream. */
export async function readPayload(): Promise<JsonObject> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let bytes = 0;
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const refuse = (cause: string) => reject(new TickmarkError(`The payload ${cause}.`));
      const accept = () => {
        // Trimming also drops the byte order mark that PowerShell adds.
        const payload = tryParse(Buffer.concat(chunks).toString().trim());
        if (isObject(payload)) resolve(payload);
        return isObject(payload);
      };
      timer = setTimeout(() => refuse("never arrived in full"), PATIENCE_MS);
      stdin.on("error", reject);
      stdin.on("end", () => accept() || refuse(bytes ? "is not a JSON object" : "is empty"));
      stdin.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        bytes += chunk.length;
        timer?.refresh();
        if (bytes > MAX_BYTES) refuse(`is larger than ${MAX_BYTES >> 20} MiB`);
        else if (chunk.subarray(-8).toString().trimEnd().endsWith("}")) accept();
      });
    });
  } finally {
    clearTimeout(timer);
    stdin.destroy();
  }
}
