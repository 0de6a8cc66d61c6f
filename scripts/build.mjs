// Bundles the command and the library into dist/, and writes the library's type declarations.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: ["@vscode/tree-sitter-wasm"],
  logLevel: "warning",
};

await Promise.all([
  build({ ...shared, entryPoints: ["src/index.ts"], format: "esm", outfile: "dist/index.js" }),
  // One CommonJS file starts fastest: it needs no module loader, and a lazy import costs nothing until it runs.
  build({
    ...shared,
    entryPoints: ["src/cli/main.ts"],
    format: "cjs",
    outfile: "dist/cli.cjs",
    define: { "import.meta.url": "__filename" },
  }),
]);

if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { cwd: root, stdio: "inherit" });
}
