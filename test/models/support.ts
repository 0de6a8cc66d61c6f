import { openModel } from "../../src/models/model.ts";

export const QUESTION = { system: "Answer.", prompt: "Is it so?", schema: { type: "object" }, maxOutputTokens: 50 };

/** Opens a model with no environment, and records what it announces and how long it would wait. */
export async function opened(settings) {
  const [announced, waits] = [[], []];
  const model = await openModel({
    model: "small",
    allowExternal: false,
    env: {},
    announce: (line) => announced.push(line),
    wait: async (milliseconds) => void waits.push(milliseconds),
    ...settings,
  });
  return { model, announced, waits, ask: (question = {}) => model.ask({ ...QUESTION, ...question }) };
}

export const ANSWER = { status: 200, headers: {}, body: '{"choices":[{"message":{"content":"{}"}}]}' };

/** Stands in for the network: nothing is looked up or contacted. The last response repeats. */
export function fakeNetwork(...responses) {
  const sent = [];
  const send = async (url, request) => {
    sent.push({ url: url.href, ...request });
    return responses[sent.length - 1] ?? responses.at(-1) ?? ANSWER;
  };
  return { sent, send };
}
