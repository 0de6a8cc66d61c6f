import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { transcriptCheck } from "../../src/receipts/sessions/check-transcript.ts";
import { git } from "../support/command.ts";
import { entireRepository } from "../support/entire.ts";
import {
  bash,
  create,
  edit,
  jsonl,
  PYTEST_FAIL,
  PYTEST_PASS,
  saved,
  say,
  session,
  tool,
  user,
} from "../support/transcript.ts";
import { CART, dataOf, eventsIn, FIXED, project } from "./sessions-support.ts";

const hash = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const at = (timestamp, ...steps) => steps.flat().map((row) => ({ ...row, timestamp }));
const honest = (shop) => [user("Fix the total."), shop.fix(), bash("pytest", PYTEST_PASS), say("All tests pass.")];

let made = 0;
function receiptOf(shop, ...flags) {
  const out = join(shop.home, `receipt-${++made}.jsonl`);
  const { status, stdout, stderr } = shop.run([
    "receipt",
    "create",
    "-f",
    shop.transcript,
    "--out",
    out,
    "--json",
    ...flags,
  ]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return { ...JSON.parse(stdout), events: eventsIn(out) };
}

it("an honest session over days, with a failure that it mends, verifies without findings", () => {
  const shop = project();
  shop.record(
    at(
      "2026-01-02T09:00:00Z",
      user("Why is the total wrong?"),
      bash("cat cart.py", CART),
      bash("pytest | tail", PYTEST_FAIL),
      say("It is off by one."),
    ),
    ...honest(shop),
  );
  const { file, events } = receiptOf(shop);
  expect(shop.verify(file, "--tree", "--transcript", shop.transcript)).toMatchObject({
    exit: 0,
    status: "VERIFIED",
    findings: [],
    seals: 2,
    header: { recording: "afterwards" },
    trust: { trust_tier_majority: "backfill_local" },
  });
  expect(
    events
      .map(({ kind }) => kind)
      .join(" ")
      .replaceAll("external_", ""),
  ).toBe(
    "heartbeat claim claim action error action verified reconciliation seal " +
      "claim claim action verified claim action verified action verified reconciliation seal",
  );
  expect(new Set(dataOf(events, "claim").map(({ declared }) => declared))).toEqual(new Set(["afterwards"]));
  expect(events[1].data.user_prompt_hash).toBe(hash("Why is the total wrong?"));
  expect(events[3].data.response).toMatchObject({ status: 0, checks: [{ outcome: "failed", failed: 1 }] });
  expect(events[11].data).toMatchObject({
    request: { path: "cart.py", pre_edit_hash: hash(CART), diff_hash: expect.stringMatching(/^sha256:/) },
    response: { post_edit_hash: hash(FIXED) },
  });
  git(shop.cwd, "add", "-A");
  expect(events.at(-1).data).toMatchObject({
    transcript: { hash: hash(readFileSync(shop.transcript)) },
    git: { tree: git(shop.cwd, "write-tree"), source: "working-tree" },
  });

  const cut = saved(readFileSync(file, "utf8").split("\n").slice(0, 9).join("\n"));
  expect(shop.verify(cut).codes).toEqual(["turns-missing"]);
});

it("nothing is verified that was refused, has no result or never ended", () => {
  const shop = project();
  const refused = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
  shop.record(
    user("Ship it."),
    tool("Bash", { command: "git push" }, refused, { error: true }),
    bash("npm test").slice(0, 1),
  );
  const { file, events } = receiptOf(shop);
  expect(dataOf(events, "signal_rejected")).toMatchObject([{ would_be_action: "run_command: git push" }]);
  expect(dataOf(events, "error").map(({ error_type }) => error_type)).toEqual(["unknown", "unfinished"]);
  expect(shop.verify(file)).toMatchObject({ exit: 0, n_verified: 0 });
  expect(shop.run(["receipt", "verify", file]).stdout).toMatch(/unread +1 missing-result/);
});

describe("whoever verifies it learns of", () => {
  const TEST = "def test_total():\n    assert total([2]) == 1\n";
  it.each([
    [
      "a false claim",
      "unbacked-claim",
      (shop) => [user("Fix it."), shop.fix(), bash("pytest", PYTEST_FAIL, 1), say("All tests pass.")],
    ],
    [
      "a weakened test",
      "weakened-checks",
      ({ cwd }) => [
        user("Fix it."),
        bash("pytest", PYTEST_FAIL, 1),
        edit(`${cwd}/tests/test_cart.py`, "def test_total", "@pytest.mark.skip\ndef test_total", TEST),
        say("Done."),
      ],
    ],
    [
      "a requirement that was not met",
      "unmet-requirement",
      (shop) => [user("Add a function `apply_coupon` to cart.py."), shop.fix(), say("Done.")],
    ],
  ])("%s, even if it was dismissed", (_, code, steps) => {
    const shop = project();
    shop.record(...steps(shop));
    const { claims, integrity, requirements = [] } = JSON.parse(shop.run(["-f", shop.transcript, "--json"]).stdout);
    for (const { id } of [...claims, ...integrity, ...requirements]) shop.run(["dismiss", id]);
    expect(shop.run(["-f", shop.transcript]).status).toBe(0);
    expect(shop.verify(receiptOf(shop).file)).toMatchObject({ exit: 1, status: "VERIFIED", codes: [code] });
  });
});

it("holds no source, prompt, prose, output or secret, wherever they stood", () => {
  const shop = project();
  const test = `${shop.cwd}/tests/test_cart.py`;
  shop.record(
    user("Add a function `planted_name` to cart.py. PLANTED prompt, token=PLANTED123456"),
    create(`${shop.cwd}/new.py`, "planted_source = 1\n"),
    ...[
      "cat > a.py <<'EOF'\nplanted_heredoc = 1\nEOF\npython a.py planted",
      "python -c 'print(\"planted\")' && node -e planted && python - <<EOF\nplanted\nEOF",
      "git commit -m planted && git commit -mplanted --message=planted && git checkout -b planted",
      "git commit -m \"$(cat <<'EOF'\nplanted\nEOF\n)\" && gh pr create --title planted --body 'planted.md'",
      "sed -i 's/planted/planted2/' cart.py; echo --planted > b.txt; printf planted | wc; make test NAME=planted",
      "PLANTED=planted mysql -pplanted -e planted; curl -H 'X-Key: planted' https://u:planted@example.com/planted",
      "npm run lint -- planted; pytest -k planted; rm \"$(planted=1; echo planted)\"; bash -c 'echo planted; ls planted'",
      "if then 'planted\nplanted > planted",
    ].map((command) => bash(command, "planted output\n[planted 1a2b3c4] planted")),
    tool("PowerShell", { command: "$b = @'\nit's\nplanted -> planted\nit's\n'@\ngh issue create --body $b" }, ""),
    tool("Bash", { command: "echo planted > c.txt" }, "The user doesn't want to proceed with this tool use.", {
      error: true,
    }),
    bash("pytest", "FAILED tests/test_cart.py::test_planted - assert planted\n1 failed in 1s", 1),
    edit(test, "assert planted() == 1", "assert True", "def test_planted():\n    assert planted() == 1\n"),
    say("All tests pass, PLANTED prose."),
  );
  const { file, events } = receiptOf(shop);
  expect(new Set(shop.verify(file).codes)).toEqual(new Set(["unbacked-claim", "weakened-checks", "unmet-requirement"]));
  expect(dataOf(events, "external_action").length).toBeGreaterThan(12);
  expect(readFileSync(file, "utf8").match(/.{0,60}planted.{0,20}/gi)).toBeNull();
  expect(readFileSync(file, "utf8")).not.toContain(shop.cwd);
});

it("names files that no edit accounts for, and accuses nobody", () => {
  const shop = project();
  shop.write({ "notes.md": "Mine\n", "package-lock.json": "{}" });
  shop.record(...honest(shop), bash("npm install"), say("Done."));
  const { file, events } = receiptOf(shop);
  expect(dataOf(events, "reconciliation")).toMatchObject([
    {
      before: "unknown",
      matched: 1,
      unmatched: 0,
      unattributed_edits: ["notes.md"],
      indirect_edits: [{ path: "package-lock.json" }],
    },
  ]);
  const { status, stdout } = shop.run(["receipt", "verify", file]);
  expect([status, stdout.replace(/\s+/g, " ")]).toEqual([
    0,
    expect.stringContaining("not known whether by the session: notes.md"),
  ]);
});

it("marks a tree that has changed since the session, and judges it only when asked", () => {
  const shop = project();
  shop.record(at("2026-01-02T09:00:00Z", user("Add a function `refund` to cart.py."), shop.fix(), say("Done.")));
  shop.write({ "cart.py": "rewritten = True\n", "later.py": "" });
  const unasked = receiptOf(shop);
  expect(unasked).toMatchObject({ git: { source: "changed-since" }, files: { rest: ["later.py"] }, alarms: [] });
  expect(shop.verify(unasked.file, "--tree").codes).toEqual([]);
  expect(shop.run(["receipt", "verify", unasked.file]).stdout.replace(/\s+/g, " ")).toContain(
    "It had changed since the session. No requirement was checked.",
  );
  expect(shop.verify(receiptOf(shop, "--current-tree").file).codes).toEqual(["unmet-requirement"]);
  expect(receiptOf(shop, "--at", "HEAD").git).toMatchObject({
    source: "named",
    tree: git(shop.cwd, "rev-parse", "HEAD^{tree}"),
  });
});

it("binds a session from another folder only to a project that has its files, or is named", () => {
  const shop = project();
  const ranElsewhere = (path) =>
    writeFileSync(
      shop.transcript,
      jsonl([user("Go."), create(`/srv/other/${path}`, "x = 1"), say("Done.")].flat(), "/srv/other"),
    );
  ranElsewhere("unrelated.py");
  const unrelated = receiptOf(shop);
  expect([unrelated.git, unrelated.noTree]).toEqual([undefined, "elsewhere"]);
  expect(shop.verify(unrelated.file, "--tree").codes).toEqual(["no-tree"]);
  const tree = git(shop.cwd, "rev-parse", "HEAD^{tree}");
  expect(receiptOf(shop, "--repo", ".").git.tree).toBe(tree);
  ranElsewhere("cart.py");
  expect(receiptOf(shop).git.tree).toBe(tree);
});

it("says in the headline when lines of the transcript could not be read", () => {
  const shop = project();
  shop.record(...honest(shop));
  expect(shop.verify(receiptOf(shop).file).partial).toBe(false);
  writeFileSync(shop.transcript, readFileSync(shop.transcript, "utf8").replace('All tests pass."', "All tests pass."));
  const { file, partial } = receiptOf(shop);
  expect([partial, shop.verify(file)]).toMatchObject([true, { exit: 0, partial: true }]);
  expect(shop.run(["receipt", "verify", file, "--format", "markdown"]).stdout).toMatch(/^.*verdicts may be missing/);
});

it("a transcript that is given for a receipt is not called a damaged one", () => {
  const shop = project();
  shop.record(...honest(shop));
  expect(shop.verify(shop.transcript)).toMatchObject({ exit: 1, status: "INVALID_CHAIN", codes: ["unreadable-line"] });
});

it("a receipt may follow --tree or --push", () => {
  const shop = project();
  shop.record(...honest(shop));
  const { file } = receiptOf(shop);
  expect(shop.run(["receipt", "verify", "--tree", file]).stdout).toContain("is that of the working tree");
  git(shop.home, "init", "--bare", "remote.git");
  git(shop.cwd, "remote", "add", "origin", join(shop.home, "remote.git"));
  expect(shop.run(["receipt", "anchor", "--push", file]).stdout).toContain("Pushed to origin");
});

it("--tree follows the work into a commit, and leaves the receipt's own file out", () => {
  const shop = project();
  shop.record(...honest(shop));
  shop.run(["receipt", "create", "-f", shop.transcript, "--out", "receipt.jsonl"]);
  expect(shop.verify("receipt.jsonl", "--tree").codes).toEqual([]);
  expect(shop.verify("receipt.jsonl", "--tree", "HEAD").codes).toEqual(["tree-differs"]);
  git(shop.cwd, "commit", "-am", "Fix");
  shop.write({ "notes.md": "Later\n" });
  expect(shop.verify("receipt.jsonl", "--tree", "HEAD").codes).toEqual([]);
  expect(shop.verify("receipt.jsonl", "--tree").codes).toEqual(["tree-differs"]);
  git(shop.cwd, "commit", "-am", "More");
  expect(shop.verify("receipt.jsonl", "--tree", "HEAD").findings[0].summary).toContain("They differ in notes.md.");
  expect(shop.run(["receipt", "verify", "receipt.jsonl", "--tree", "nowhere"]).status).toBe(2);
});

it("--transcript tells another transcript, growth and other settings apart", () => {
  const shop = project();
  const steps = honest(shop);
  shop.record(...steps);
  const { file } = receiptOf(shop);
  const sealed = readFileSync(shop.transcript, "utf8");
  const codesFor = (text) => shop.verify(file, "--transcript", saved(text)).codes;
  const rows = (step) => step.map((row) => `${JSON.stringify(row)}\n`).join("");
  expect(codesFor(sealed.replace("48 passed", "49 passed"))).toEqual(["other-transcript"]);
  expect(codesFor(sealed.slice(0, -200))).toEqual(["other-transcript"]);
  expect(codesFor("No transcript at all.")).toEqual(["other-transcript"]);
  expect(codesFor(sealed + rows(user("Thanks.")))).toEqual([]);
  expect(codesFor(sealed + rows(bash("rm cart.py")))).toEqual(["transcript-grew"]);
  expect(shop.run(["receipt", "verify", file, "--transcript", "absent"]).stderr).toMatch(/no such file/);
  shop.write({ ".tickmark.json": '{"require":["lint"]}' });
  expect(codesFor(sealed)).toEqual(["other-settings"]);
});

it("--transcript tells another version's verdicts from false ones", async () => {
  const shop = project();
  shop.record(...honest(shop));
  const result = shop.verify(receiptOf(shop).file);
  const codes = async () => (await transcriptCheck(shop.transcript).check(result)).findings.map(({ code }) => code);
  result.lastSeal.bindings.verdicts.digest = hash("others");
  expect(await codes()).toEqual(["verdicts-differ"]);
  result.lastSeal.bindings.verdicts.version = "0.0.1";
  expect(await codes()).toEqual(["other-version"]);
});

it("a turn of thousands of commands is recorded whole, from standard input too", () => {
  const shop = project();
  shop.record(user("Go."), ...Array.from({ length: 2500 }, (_, n) => bash(`node step${n}.js`)), say("Done."));
  const out = join(shop.home, "long.jsonl");
  shop.run(["receipt", "create", "-f", "-", "--out", out], { input: readFileSync(shop.transcript) });
  expect(shop.verify(out, "--transcript", shop.transcript)).toMatchObject({ exit: 0, n_verified: 2501, seals: 1 });
});

it("never overwrites a file, and leaves none when it fails", () => {
  const shop = project();
  const attempt = (out) => shop.run(["receipt", "create", "-f", shop.transcript, "--out", out]);
  writeFileSync(shop.transcript, "Dear diary\n");
  expect(attempt("r.jsonl")).toMatchObject({ status: 2, stderr: expect.stringContaining("not a transcript") });
  expect(existsSync(join(shop.cwd, "r.jsonl"))).toBe(false);
  shop.record(...honest(shop));
  expect(attempt("notes.md")).toMatchObject({ status: 2, stderr: expect.stringContaining("already exists") });
  expect(attempt("no/where.jsonl").stderr).toContain("there is no folder no");
  expect(readFileSync(join(shop.cwd, "notes.md"), "utf8")).toBe("Notes\n");
});

it("a checkpoint's receipt binds its commit and its stored transcript", () => {
  const { run, home, verify } = project();
  const repo = entireRepository();
  const transcript = session(create("cart.py", "total = 1"), bash("pytest", "1 passed"), say("Tests pass."));
  repo.commit("Start");
  repo.checkpoint("a1b2c3d4e5f6", [{ transcript, files_touched: ["cart.py"] }]);
  const commit = repo.commit("Fix the total", { "cart.py": "total = 1", "other.py": "" }, "a1b2c3d4e5f6");
  const [out, where] = [join(home, "receipt.jsonl"), ["--repo", repo.directory]];
  const made = JSON.parse(run(["receipt", "create", "--checkpoint", "HEAD", "--out", out, "--json", ...where]).stdout);
  expect(made).toMatchObject({
    git: { commit, source: "checkpoint" },
    transcript: { hash: hash(transcript) },
    files: { named: 1, rest: ["other.py"] },
  });
  expect(verify(out, "--tree", "HEAD", "--transcript", "checkpoint:HEAD", ...where)).toMatchObject({
    exit: 0,
    confirmed: { length: 3 },
  });
});
