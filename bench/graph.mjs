// Times indexing against merely parsing, and the re-check after one file changes.
//   node bench/graph.mjs [CLONE…]
// It copies the clones' TypeScript (by default this project's) until there are 2,000 different files. Each figure is
// the median of three fresh processes, in CPU time without git's; the elapsed time, with git's, is beside it.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundleLibrary, LIBRARY } from "./graph-library.mjs";

const FILES = 2000;
const ROUNDS = 3;

async function job(name, project, cache, changed) {
  const { buildGraph, FactCache, languageOf, loadGrammar, workingTree } = await import(LIBRARY);
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  const tree = workingTree(project);
  if (name === "parse") {
    for (const [path, { text }] of tree.read(tree.paths()))
      (await loadGrammar(languageOf(path))).withTree(text ?? "", () => true);
  } else {
    const graph = await buildGraph(tree, { cache: new FactCache(project, cache) });
    if (name === "link") graph.edges();
    if (name === "recheck") {
      const functions = graph.symbolsIn(changed).filter(({ kind }) => kind === "function");
      const edges = functions.flatMap((symbol) => graph.edgesTo(symbol));
      if (graph.filesParsed !== 1 || edges.length === 0)
        throw new Error(`${graph.filesParsed} files parsed, ${edges.length} edges`);
    }
  }
  const { user, system } = process.cpuUsage(cpu);
  console.log(JSON.stringify({ cpu: (user + system) / 1000, elapsed: performance.now() - start }));
}

function makeProject(project, clones) {
  const git = (cwd, ...args) =>
    execFileSync("git", ["-c", "user.name=B", "-c", "user.email=b@example.com", "-c", "gc.auto=0", ...args], {
      cwd,
      encoding: "utf8",
    });
  const originals = clones.flatMap((clone, number) =>
    git(clone, "ls-files", "-z", "*.ts", "*.tsx")
      .split("\0")
      .filter(Boolean)
      .map((path) => ({ path: `${number}/${path}`, text: readFileSync(join(clone, path), "utf8") })),
  );
  const files = Array.from({ length: FILES }, (_, index) => {
    const { path, text } = originals[index % originals.length];
    return { path: `${Math.floor(index / originals.length)}/${path}`, text: `${text}\n// ${index}\n` };
  });
  for (const { path, text } of files) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  }
  git(project, "init", "-q");
  git(project, "add", "-A");
  git(project, "commit", "-qm", "files");
  return files;
}

async function compare(clones) {
  await bundleLibrary();
  const folder = mkdtempSync(join(tmpdir(), "tickmark-bench-"));
  try {
    const [project, cache] = [join(folder, "project"), join(folder, "cache")];
    const files = makeProject(project, clones);
    const modules = files
      .filter(({ text }) => /^export function/m.test(text))
      .sort((a, b) => a.text.length - b.text.length);
    const run = (name, changed = "") =>
      JSON.parse(
        execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--job", name, project, cache, changed]),
      );
    const times = { parse: [], index: [], recheck: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const { path } = modules[(modules.length >> 1) + round];
      rmSync(cache, { recursive: true, force: true });
      times.parse.push(run("parse"));
      times.index.push(run("index"));
      appendFileSync(join(project, path), `export function added${round}() { return added${round}; }\n`);
      times.recheck.push(run("recheck", path));
    }
    times.link = [run("link")];
    const median = (name, clock) =>
      times[name].map((time) => time[clock]).sort((a, b) => a - b)[times[name].length >> 1];
    const both = (format) => `${format("cpu")} (elapsed: ${format("elapsed")})`;
    const time = (name) => both((clock) => `${Math.round(median(name, clock))} ms`);
    const ratio = (one, other) => both((clock) => (median(one, clock) / median(other, clock)).toFixed(2));
    console.log(`${FILES} files, ${(files.reduce((sum, { text }) => sum + text.length, 0) / 1e6).toFixed(1)} MB`);
    console.log(`read and parse                         ${time("parse")}`);
    console.log(`index and write the cache              ${time("index")}`);
    console.log(`re-check one file, with its callers    ${time("recheck")}`);
    console.log(`list every edge from the cache (once)  ${time("link")}`);
    console.log(`speed of indexing, against parsing     ${ratio("parse", "index")}, target 0.5`);
    console.log(`speed of a re-check, against indexing  ${ratio("index", "recheck")}, target 20`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const args = process.argv.slice(2);
if (args[0] === "--job") await job(...args.slice(1));
else await compare(args.length ? args : [fileURLToPath(new URL("..", import.meta.url))]);
