import { asString, type JsonObject } from "../../base/json.ts";
import type { Place } from "../../session/events.ts";
import type { ToolCall } from "./tools.ts";
import { objectsIn, parsedObject } from "./values.ts";

/** A tool's arguments. A patch may stand in their place as bare text. */
export function inputOf(value: unknown): JsonObject {
  return typeof value === "string" && !value.startsWith("{") ? { input: value } : parsedObject(value);
}

/** The main agent's calls among the content blocks of a message. */
export function callsIn(content: unknown, at: Place): ToolCall[] {
  return objectsIn(content)
    .filter(({ type }) => type === "tool_use" || type === "toolCall")
    .map((block) => ({
      at,
      actor: "agent",
      id: asString(block.id) ?? "",
      name: asString(block.name) ?? "",
      input: inputOf(block.input ?? block.arguments),
    }));
}
