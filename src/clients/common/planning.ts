// The tools with which agents keep a to-do list, put a plan forward and consult the person.
import { asList, asObject, asString, tryParse } from "../../base/json.ts";
import type { Emitter } from "./emitter.ts";
import { plainName } from "./tool-names.ts";
import type { Reply, ToolCall } from "./tools.ts";
import { ownWords } from "./typed.ts";
import { objectsIn } from "./values.ts";

const FEEDBACK = /^Plan rejected\. User feedback: ([\s\S]*)\n\nThe plan is stored at: /;
const RESPONSE = /^User responded: (?!The user is not available)([\s\S]*)/;

/** `reply` is absent for a client that records none. */
export function followPlanning(emit: Emitter, { name, input, at }: ToolCall, reply: Reply | undefined): void {
  if (reply && reply.status !== "done") return;
  const text = reply?.text ?? "";
  const answeredAt = reply?.at ?? at;
  switch (plainName(name)) {
    case "todowrite":
    case "writetodos":
    case "updateplan":
    case "tasktracker":
      emit.todos.written(input, at);
      break;
    case "exitspecmode":
    case "exitplanmode":
      if (/^(?:Plan|Spec|User has|The user has) approved|"approved": ?true/i.test(text.slice(0, 200))) {
        // Gemini CLI names the plan's file. Copilot CLI has one for each session, and shows a summary of it.
        const file =
          /plan is stored at: (.+)/.exec(text)?.[1] ?? /\/session-state\/.*/.exec(emit.draft.path ?? "")?.[0];
        emit.plan(answeredAt, asString(input.plan) ?? emit.planAt(file) ?? asString(input.summary), true);
      } else emit.prompt(answeredAt, FEEDBACK.exec(text)?.[1] ?? "", true);
      break;
    case "askuser":
    case "question": {
      const answers = reply?.details.answers ?? asObject(tryParse(text)).answers;
      const typed = objectsIn(input.questions).flatMap((question, index) =>
        question.type === "yesno" ? [] : ownWords(asList(answers)[index] ?? asObject(answers)[index], question),
      );
      emit.prompt(answeredAt, [...typed, ...ownWords(RESPONSE.exec(text)?.[1], input)].join("\n\n"), true);
      break;
    }
  }
}
