import { asString, type JsonObject, tryParse } from "../../base/json.ts";
import { detached, wordSet } from "../../base/text.ts";
import type { Place, SessionSink } from "../../session/events.ts";
import { objectsIn, stringIn } from "./values.ts";

const MAX_ITEMS = 500;
const MAX_TEXT = 1000;
const DONE = wordSet("completed done");
/** Droid writes its list as text. */
const ITEM_LINE = /^[ \t]*(?:\d+\.|-)?[ \t]*\[(\w+)\] (.+)/gm;

/** The items by id, or by text where they have none. Plain data, so that reading can be resumed. */
export type TodoItems = Map<string, { text: string; done: boolean }>;

/** Follows the main agent's to-do list, and emits each tick and un-tick once. */
export class Todos {
  constructor(
    private readonly sink: SessionSink,
    private readonly items: TodoItems = new Map(),
  ) {}

  /** The input of a tool that writes the whole list, or with `merge` some of its items. */
  written(input: JsonObject, at: Place): void {
    const list = listIn(input.todos ?? input.plan ?? input.task_list);
    if (!list) return;
    // Ids are often positions, which a rewritten list gives to other items.
    const ticked = new Set([...this.items.values()].flatMap(({ text, done }) => (done ? text : [])));
    if (input.merge !== true) this.items.clear();
    for (const item of list.slice(0, MAX_ITEMS)) {
      const text = shortened(stringIn(item, "content step description title"));
      const id = asString(item.id) ?? text ?? "";
      if (text) this.#keep(id, text, ticked.has(text));
      this.changed(id, { status: asString(item.status) }, at);
    }
  }

  added(id: string, subject: string | undefined): void {
    const text = shortened(subject);
    if (text) this.#keep(id, text, false);
  }

  changed(id: string, { subject, status }: { subject?: string; status?: string }, at: Place): void {
    const item = this.items.get(id);
    if (!item) return;
    item.text = shortened(subject) ?? item.text;
    if (status === "deleted") this.items.delete(id);
    else if (status && DONE.has(status.toLowerCase().replace("todo_status_", "")) !== item.done) {
      item.done = !item.done;
      this.sink.event({ type: "todo", at, ...item });
    }
  }

  #keep(id: string, text: string, done: boolean): void {
    this.items.set(id, { text, done });
    const [oldest = ""] = this.items.keys();
    if (this.items.size > MAX_ITEMS) this.items.delete(oldest);
  }
}

function shortened(text: string | undefined): string | undefined {
  return text?.trim() ? detached(text.trim().slice(0, MAX_TEXT)) : undefined;
}

function listIn(value: unknown): JsonObject[] | undefined {
  if (typeof value !== "string") return Array.isArray(value) ? objectsIn(value) : undefined;
  const parsed = tryParse(value);
  if (Array.isArray(parsed)) return objectsIn(parsed);
  return [...value.matchAll(ITEM_LINE)].map(([, status, content]) => ({ status, content }));
}
