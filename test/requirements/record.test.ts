import { describe, expect, it } from "vitest";
import { emptyRecord, noteEdit, noteEvent } from "../../src/requirements/record.ts";
import { suspectRequests } from "../../src/requirements/suspects.ts";

function recordOf(...steps) {
  const record = emptyRecord();
  let turn = 0;
  for (const [index, step] of steps.entries()) {
    const at = { line: index + 1 };
    if (typeof step === "string") noteEvent(record, { type: "prompt", at, text: step }, ++turn);
    else if (step.type) noteEvent(record, { ...step, at }, turn);
    else noteEdit(record, { type: "change", path: "/app/a.py", change: step }, { at, turn, textOf: () => undefined });
  }
  return record;
}
const replace = (before, after, previous = undefined) => ({ kind: "replace", hunks: [{ before, after }], previous });

describe("the record", () => {
  it("keeps whole lines of an edit of a few characters", () => {
    const [touch] = recordOf("Go.", replace("3", "5", "a = 1\nLIMIT = 3 # max\nb = 2\n")).touches;
    expect(touch).toMatchObject({ added: "LIMIT = 5 # max\n", removed: "LIMIT = 3 # max\n" });
  });

  it("forgets what the person rewound", () => {
    const { requests, touches } = recordOf("One.", "Two.", replace("a", "b"), { type: "rewind", toLine: 2 });
    expect([requests.map(({ text }) => text), touches.map(({ action }) => action)]).toEqual([["One."], ["swept"]]);
  });

  it("stays bounded, and says what it lost", () => {
    const record = recordOf(...Array.from({ length: 3000 }, (_, index) => [`Do ${index}.`, replace("a", "b")]).flat());
    expect(record.requests.length + record.unreadRequests).toBe(3000);
    expect(record.requests.length).toBeLessThan(1100);
    expect(record.touches.length).toBeLessThan(2200);
    expect(record.completeFrom).toBe(record.touches[0].position - 2);
  });
});

describe("a hook reads the requests", () => {
  const count = (...steps) => {
    const record = recordOf(...steps);
    return suspectRequests(record, record.requests.length).length;
  };

  it("from the first that names something which the turn removed", () => {
    expect(count("Hello.", "Add `retry`.", "Tidy up.", replace("def retry():", ""))).toBe(2);
    expect(count("Hello.", "Add `retry`.", "Tidy up.", replace("def pause():", ""))).toBe(0);
  });

  it("when something was forbidden, but not after a turn without work", () => {
    expect(count("No new dependencies", "Go on.", replace("a", "b"))).toBe(2);
    expect(count("No new dependencies", replace("a", "b"), "Explain.")).toBe(0);
  });
});
