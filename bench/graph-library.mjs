// Bundles the graph's modules for the benchmarks, which use more of them than the package exports.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const MODULES = ["code/graph/build", "code/graph/cache", "code/languages", "code/parser", "git/working-tree"];

export const LIBRARY = new URL("../node_modules/.cache/graph-library.mjs", import.meta.url);

export async function bundleLibrary() {
  await build({
    stdin: { contents: MODULES.map((name) => `export * from "./src/${name}.ts";`).join("\n"), resolveDir: root },
    outfile: fileURLToPath(LIBRARY),
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    external: ["@vscode/tree-sitter-wasm"],
  });
}
