import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "../support/transcript.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A copy of the built package, by default at a path that needs quoting. Returns its script. */
export function packageCopy(folder = join(scratch(), "Dana's tools", "tickmark")) {
  mkdirSync(folder, { recursive: true });
  for (const part of ["bin", "dist", "package.json"]) cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return join(folder, "bin", "tickmark.js");
}
