import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A model on loopback that gives the script's replies in order, and its last one from then on. */
export async function scriptedModel(encode, script) {
  const requests = [];
  let served = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method !== "POST" || /count_?tokens/i.test(request.url)) return response.writeHead(404).end();
    // A request without tools asks for a title or the like, and is no step of the turn.
    const isStep = JSON.parse(body).tools?.length > 0;
    if (isStep) requests.push(body);
    const reply = isStep ? script[Math.min(requests.length, script.length) - 1] : { text: "Side reply" };
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(encode(reply, ++served));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
