// Installs the pinned agent clients and runs test/e2e against them, in a network namespace that has only loopback.
// With --all, Copilot CLI and OpenCode are installed and run too. Other arguments go to vitest.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const suite = join(root, "test", "e2e");
// Outside test/, where other tools would take the clients' own files for ours.
const clients = join(root, "node_modules", ".cache", "e2e-clients");
const all = process.argv.includes("--all");
const vitestArguments = process.argv.slice(2).filter((argument) => argument !== "--all");

const ISOLATED = ["--user", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

function fail(message) {
  process.stderr.write(`e2e: ${message}\n`);
  process.exit(2);
}

function run(what, command, args, cwd) {
  if (spawnSync(command, args, { cwd, stdio: "inherit" }).status !== 0) fail(`Could not ${what}.`);
}

function requireNamespace() {
  const { status, error, stderr } = spawnSync("unshare", [...ISOLATED, "true"], { env: { PATH }, encoding: "utf8" });
  if (status === 0) return;
  fail(
    `Cannot make a network namespace: ${error?.message ?? stderr.trim()}\n` +
      "These tests need Linux with user namespaces, unshare (util-linux) and ip (iproute2).",
  );
}

function installClients() {
  const stamp = join(clients, "node_modules", ".installed");
  const lock = readFileSync(join(suite, "package-lock.json"), "utf8");
  const installed = existsSync(stamp) && readFileSync(stamp, "utf8");
  if (installed === `all ${lock}` || (!all && installed === lock)) return;
  mkdirSync(clients, { recursive: true });
  for (const file of ["package.json", "package-lock.json"]) cpSync(join(suite, file), join(clients, file));
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", all ? "--include=dev" : "--omit=dev"];
  run("install the clients", "npm", ["ci", ...flags], clients);
  writeFileSync(stamp, all ? `all ${lock}` : lock);
}

requireNamespace();
installClients();
run("build tickmark", process.execPath, ["scripts/build.mjs", "--no-types"], root);

const vitest = [join(root, "node_modules", "vitest", "vitest.mjs"), "run", "--root", suite, ...vitestArguments];
const env = {
  PATH,
  CI: process.env.CI,
  NO_COLOR: process.env.NO_COLOR,
  E2E_CLIENTS: join(clients, "node_modules"),
  E2E_ALL: all ? "1" : "",
};
const { status } = spawnSync("unshare", [...ISOLATED, process.execPath, ...vitest], { env, stdio: "inherit" });
process.exit(status ?? 2);
