import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { buildGraph } from "../../src/code/graph/build.ts";
import { FactCache } from "../../src/code/graph/cache.ts";
import { workingTree } from "../../src/git/working-tree.ts";
import { scratch } from "../support/transcript.ts";
import { commit, repository, write } from "./project.ts";
import { SAMPLES } from "./samples.ts";

const FILES = { "a.ts": "export function a() {}", "b.ts": 'import { a } from "./a"; a();' };

const build = (root, folder, limits = undefined) =>
  buildGraph(workingTree(root), { cache: new FactCache(root, folder, limits) });
const packsIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

it("gives the same graph without reading a source file", async () => {
  const [root, folder] = [repository(Object.assign({}, ...Object.values(SAMPLES))), scratch()];
  const cold = await build(root, folder);
  const tree = workingTree(root);
  const read = [];
  const watched = { ...tree, read: (paths) => read.push(...paths) >= 0 && tree.read(paths) };
  const warm = await buildGraph(watched, { cache: new FactCache(root, folder) });
  expect([warm.filesParsed, read]).toEqual([0, []]);
  expect([warm.symbols(), warm.edges()]).toEqual([cold.symbols(), cold.edges()]);
});

it("parses only what changed, and not again once it is committed", async () => {
  const [root, folder] = [repository(FILES), scratch()];
  await build(root, folder);
  const graph = await build(write(root, { "a.ts": "export function c() {}" }), folder);
  expect([graph.filesParsed, graph.edges()]).toEqual([1, []]);
  expect((await build(commit(root, {}), folder)).filesParsed).toBe(0);
});

it("is not misled by a file that changes after git has listed it", async () => {
  const [root, folder] = [repository(FILES), scratch()];
  const tree = workingTree(root);
  tree.paths();
  write(root, { "a.ts": "export function later() {}" });
  await buildGraph(tree, { cache: new FactCache(root, folder) });
  expect((await build(commit(write(root, FILES), { "c.md": "" }), folder)).symbolsNamed("later")).toEqual([]);
});

it("takes damage, or a folder that cannot be made, for a miss", async () => {
  const [root, folder] = [repository(FILES), scratch()];
  await build(root, folder);
  const [pack] = packsIn(folder);
  writeFileSync(pack, readFileSync(pack, "utf8").replace('"a"', '"z"'));
  const graph = await build(root, folder);
  expect([graph.filesParsed, graph.symbolsNamed("a").length]).toEqual([2, 1]);
  expect((await build(root, join(pack, "below"))).edges()).toEqual(graph.edges());
});

it("keeps the work of two writers at once", async () => {
  const [root, folder] = [write(scratch(), { "a.ts": "let one;", "b.ts": "let two;" }), scratch()];
  await Promise.all(
    ["one", "two"].map((word) =>
      buildGraph(workingTree(root), { mentioning: [word], cache: new FactCache(root, folder) }),
    ),
  );
  expect((await build(root, folder)).filesParsed).toBe(0);
});

it("is private, and holds no strings or comments", async () => {
  const source =
    'import x from "https://me:hunter2@example.com/x.js"; // hunter2\nconst key = "hunter2"; x({ "hunter2": `hunter2` });';
  const folder = join(scratch(), "graph");
  await build(write(scratch(), { "a.js": source }), folder);
  const [pack] = packsIn(folder);
  expect(readFileSync(pack, "utf8")).not.toContain("hunter2");
  expect([statSync(folder).mode & 0o777, statSync(pack).mode & 0o777]).toEqual([0o700, 0o600]);
});

it("stays within its limits, and keeps what is in use", async () => {
  const [root, folder] = [write(scratch(), FILES), scratch()];
  const limits = { projectBytes: 3000, totalBytes: 5000 };
  await build(root, folder, limits);
  for (let edit = 0; edit < 40; edit++) {
    expect((await build(write(root, { "c.ts": `let c${edit};` }), folder, limits)).filesParsed).toBe(1);
  }
  for (let other = 0; other < 12; other++) await build(write(scratch(), FILES), folder, limits);
  expect(packsIn(folder).reduce((sum, pack) => sum + statSync(pack).size, 0)).toBeLessThanOrEqual(5000);
});
