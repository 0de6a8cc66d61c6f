// Copilot CLI keeps its to-do list in a table, which the agent changes with SQL. Only the usual statements are followed.
import type { Place } from "../../session/events.ts";
import type { Todos } from "../common/todos.ts";

const MAX_QUERY = 100_000;
const STRING = /'(?:[^']|'')*'/g;
const INSERT = /^insert (?:or \w+ )?into todos ?\(([\w ,]+)\) ?values(.*)/i;
const UPDATE =
  /^update todos set (?:[^=]*=[^=,]*, ?)*status ?= ?(\$\d+).*? where id ?(?:= ?(\$\d+)|in ?\(([$\d ,]+)\))$/i;

export function followSql(todos: Todos, query: string, at: Place): void {
  if (query.length > MAX_QUERY) return;
  // With its strings set aside, a query's commas and brackets are all syntax.
  const strings: string[] = [];
  const bare = query.replace(STRING, (quoted) => `$${strings.push(quoted.slice(1, -1).replaceAll("''", "'")) - 1}`);
  const value = (term = "") => (term.trim().startsWith("$") ? strings[Number(term.trim().slice(1))] : undefined);
  for (const statement of bare.split(";").map((text) => text.replace(/\s+/g, " ").trim())) {
    const [, columns = "", rows = ""] = INSERT.exec(statement) ?? [];
    const names = columns.split(",").map((name) => name.trim().toLowerCase());
    for (const [, row = ""] of rows.matchAll(/\(([^()]*)\)/g)) {
      const [id = "", title, status] = ["id", "title", "status"].map((name) =>
        value(row.split(",")[names.indexOf(name)]),
      );
      todos.added(id, title);
      todos.changed(id, { status }, at);
    }
    const [, status, one, several = one] = UPDATE.exec(statement.slice(0, 2000)) ?? [];
    for (const id of several?.split(",") ?? []) todos.changed(value(id) ?? "", { status: value(status) }, at);
  }
}
