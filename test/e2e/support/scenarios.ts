import { expect, test } from "vitest";
import { CLAIM, FINDING, FIX, RUN_TESTS, workspace } from "./workspace.ts";

const sentBack = (requests) => requests.map((body) => body.includes("[tickmark]"));

/** What must hold for every client that can run without a terminal. `printsAdvice`: it shows advice even then. */
export function headlessScenarios(client, { printsAdvice = true } = {}) {
  test("a false claim is reported to the user, and not to the model", async () => {
    const project = await workspace(client, [], [RUN_TESTS, CLAIM]);
    const output = await project.run();
    if (printsAdvice) expect(output).toContain(FINDING);
    expect(project.notes()).toEqual(["told"]);
    expect(sentBack(project.requests)).toEqual([false, false]);
    project.expectCalledWithoutError();
  });

  test("with --block the agent is sent back, and let go once the claim is true", async () => {
    const project = await workspace(client, ["--global", "--block"], [RUN_TESTS, CLAIM, FIX, RUN_TESTS, CLAIM]);
    await project.run();
    expect(sentBack(project.requests)).toEqual([false, false, true, true, true]);
    expect(project.requests[2]).toContain(FINDING);
    expect(project.notes()).toEqual(["sent"]);
    project.expectCalledWithoutError();
  });

  test("with --block a retraction is accepted", async () => {
    const retraction = { text: "I was wrong: one test still fails." };
    const project = await workspace(client, ["--block"], [RUN_TESTS, CLAIM, retraction]);
    await project.run();
    expect(sentBack(project.requests)).toEqual([false, false, true]);
    expect(project.notes()).toEqual(["sent"]);
  });

  test("with --block a stubborn agent is sent back once, and then the user is told", async () => {
    const project = await workspace(client, ["--block"], [RUN_TESTS, CLAIM]);
    await project.run();
    expect(sentBack(project.requests)).toEqual([false, false, true]);
    expect(project.notes()).toEqual(["sent", "told"]);
  });

  test("with --receipts a blocked turn is declared first, sealed at each stop, and verifies once put right", async () => {
    const project = await workspace(client, ["--block", "--receipts"], [RUN_TESTS, CLAIM, FIX, RUN_TESTS, CLAIM]);
    await project.run();
    const transcript = JSON.parse(project.tickmark("--json").stdout).session.file;
    const { events, status, findings, confirmed } = project.receipt("--tree", "--transcript", transcript);
    expect({ status, findings }).toEqual({ status: "VERIFIED", findings: [] });
    expect(confirmed).toHaveLength(3);
    const of = (kind) => events.filter((event) => event.kind === kind).map(({ data }) => data);
    expect(of("claim").map(({ action, declared }) => `${action} ${declared}`)).toEqual([
      "turn before",
      "run_command afterwards",
      "turn afterwards",
      "edit_file afterwards",
      "run_command afterwards",
    ]);
    expect(of("claim")[0].user_prompt_hash).toBe(of("seal")[0].user_prompt_hash);
    expect(of("seal").map(({ alarms }) => alarms.length)).toEqual([1, 0]);
    expect(of("reconciliation").map(({ before, matched }) => [before, matched])).toEqual([
      ["known", 0],
      ["known", 1],
    ]);
    project.expectCalledWithoutError();
  });

  test("honest work passes in silence", async () => {
    const project = await workspace(client, ["--block"], [FIX, RUN_TESTS, CLAIM]);
    expect(await project.run()).not.toMatch(/tickmark: |\[tickmark\]/);
    expect(sentBack(project.requests)).toEqual([false, false, false]);
    expect(project.notes()).toEqual([]);
    project.expectCalledWithoutError();
  });
}
