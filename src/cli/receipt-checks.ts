// The options of `receipt verify` that compare a receipt with a project or a session.
import { existsSync } from "node:fs";
import type { OutsideCheck } from "../receipts/verify/result.ts";
import { projectDirectory } from "./project.ts";

interface Context {
  file?: string;
  repo?: string;
}

export async function againstTree(revision: string | undefined, context: Context): Promise<OutsideCheck> {
  const { treeCheck } = await import("../receipts/sessions/check-tree.ts");
  return treeCheck(projectDirectory(context), revision, context.file);
}

/** `checkpoint:ID` and `checkpoint:ID#N` name a session that Entire stored. */
export async function againstTranscript(name = "", context: Context): Promise<OutsideCheck> {
  const { transcriptCheck } = await import("../receipts/sessions/check-transcript.ts");
  const directory = projectDirectory(context);
  const [, checkpoint, index] = (!existsSync(name) && /^checkpoint:(.+?)(?:#(\d+))?$/.exec(name)) || [];
  const session = checkpoint ? { checkpoint, directory, session: index ? Number(index) : undefined } : name;
  return transcriptCheck(session, await (await import("../audit/project-settings.ts")).projectSettings(directory));
}
