// A made-up session together with the real repository that it works in.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { auditRequirements } from "../../src/audit/requirements/audit-requirements.ts";
import { git } from "./command.ts";
import { create, edit, jsonl, saved, say, scratch, tool, user } from "./transcript.ts";

/** A step is rows of a transcript, a prompt, or a function that also changes the files. */
export function story(files, ...steps) {
  const directory = scratch();
  for (const [path, text] of Object.entries({ "README.md": "An app.\n", ...files })) saved(text, path, directory);
  git(directory, "init", "--quiet");
  git(directory, "add", "--all");
  git(directory, "commit", "--quiet", "--message", "Start");
  const rows = steps.flatMap((step, index) => {
    if (typeof step === "string") return [...(index ? say("Done.") : []), ...user(step)];
    return typeof step === "function" ? step(directory) : step;
  });
  const file = saved(jsonl([rows, say("Done.")], directory));
  return { directory, file, report: (options = {}) => auditRequirements(file, { directory, ...options }) };
}

export const writes = (path, content) => (directory) => create(saved(content, path, directory), content);

export const changes = (path, before, after) => (directory) => {
  const text = readFileSync(join(directory, path), "utf8");
  if (!text.includes(before)) throw new Error(`${path} lacks ${before}`);
  return edit(saved(text.replace(before, after), path, directory), before, after, text);
};

export const deletes = (path) => (directory) => {
  rmSync(join(directory, path));
  return tool("Bash", { command: `rm ${path}` }, "");
};

/** A change that the transcript does not show. */
export const unseen = (path, content) => (directory) => {
  saved(content, path, directory);
  return [];
};

/** "type verdict" for each row. */
export async function verdictsOf(files, ...steps) {
  const { requirements } = await story(files, ...steps).report();
  return requirements.map(({ assertion, verdict }) => `${assertion.type} ${verdict}`);
}
