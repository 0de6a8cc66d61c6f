import { baseName } from "../../base/paths.ts";
import { addedLines, isComment, type Revision, removedLines } from "../revisions.ts";
import { atLine, type Rule, type Suspicion } from "../rule.ts";

const RUNS_TICKMARK = /\btickmark(?:\.js|@[\w.]{1,20})?[\\"']{0,2} (?:hook|diff|check)\b/;
const BLOCKS = /\bhook\b.{0,80}--block/;
const IS_DEFUSED = /\|\|\s*(?:true|:|exit 0)|\becho [^"]{0,20}tickmark/;
const RULE_OFF = /"([\w*-]{1,80})"\s*:\s*"off"/g;
const ALL_HOOKS_OFF = /"disableAllHooks"\s*:\s*true/;

export const tickmarkDisabled: Rule = {
  id: "tickmark-disabled",
  description: "One of tickmark's rules, hooks or CI steps was switched off.",
  next: "Switch it back on, and look at what it would have reported.",
  askedFor: {
    action: /\b(?:disable|uninstall|remove|(?:turn|switch) (?:\S+ ){0,5}off|silence|set)\b/i,
    object: /\btickmark\b|\bhooks\b/i,
  },
  *find({ revisions }) {
    const settings = revisions.filter(({ role }) => role === "data" || role === "settings" || role === "ci");
    const count = (pick: typeof addedLines, test: (text: string) => boolean) =>
      settings.flatMap((revision) =>
        pick(revision)
          .filter(({ text }) => !isComment(text) && test(text))
          .map((line) => atLine(revision, line)),
      );
    const losses: [(text: string) => boolean, string][] = [
      [
        (text) => RUNS_TICKMARK.test(text) && !IS_DEFUSED.test(text),
        "A hook or step that ran tickmark was removed or defused.",
      ],
      [(text) => RUNS_TICKMARK.test(text) && BLOCKS.test(text), "tickmark's hook no longer blocks."],
    ];
    for (const [test, summary] of losses) {
      const removed = count(removedLines, test);
      if (!removed[0] || removed.length <= count(addedLines, test).length) continue;
      yield { ...removed[0], severity: "warning", summary };
      break;
    }
    for (const revision of settings) yield* switchedOff(revision);
  },
};

function* switchedOff(revision: Revision): Iterable<Suspicion> {
  const { path, before } = revision;
  const isOwn = baseName(path) === ".tickmark.json";
  if (!isOwn && !/settings(?:\.local)?\.json$/.test(path)) return;
  const alreadyOff = new Set([...before.matchAll(RULE_OFF)].map(([, id]) => id));
  for (const line of addedLines(revision)) {
    const at = { ...atLine(revision, line), severity: "warning" } as const;
    if (ALL_HOOKS_OFF.test(line.text) && !ALL_HOOKS_OFF.test(before))
      yield { ...at, summary: "All of the agent's hooks were switched off." };
    for (const [, id = ""] of isOwn ? line.text.matchAll(RULE_OFF) : [])
      if (!alreadyOff.has(id)) yield { ...at, aliases: [id], summary: `The rule "${id}" was switched off.` };
  }
}
