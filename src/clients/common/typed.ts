// Clients, editors and the programs that drive them add words of their own to what a person types.
import { asList, asString, type JsonObject } from "../../base/json.ts";
import { objectsIn } from "./values.ts";

const WRAPPER =
  "system[_-](?:instructions?|reminder|notification)|ide_[a-z_]+|(?:environment|hook|session)_context|current_datetime|skill-context|user-prompt-submit-hook|session-start-hook|in-app-browser-context";
const OPENING = new RegExp(`^<(${WRAPPER})(?: [^<>]*)?>`);
const CLOSING = new RegExp(`</(${WRAPPER})>$`);
const TAG_LENGTH = 200;

/** The text without the injected elements before and after it. One that is quoted in the middle stays. */
export function unwrapped(whole: string): string {
  let text = whole.trim();
  for (let name = opening(text); name; name = opening(text)) {
    const end = text.indexOf(`</${name}>`);
    if (end < 0) break;
    text = text.slice(end + name.length + 3).trimStart();
  }
  for (let name = closing(text); name; name = closing(text)) {
    // An element that quotes its own closing tag was cut short above, and this is the rest of it.
    if (!text.includes(`<${name}`) && opening(whole.trimStart()) === name) return "";
    const start = text.lastIndexOf(`\n<${name}>`);
    if (start < 0) break;
    text = text.slice(0, start).trimEnd();
  }
  return text;
}

const opening = (text: string) => OPENING.exec(text.slice(0, TAG_LENGTH))?.[1];
const closing = (text: string) => CLOSING.exec(text.slice(-TAG_LENGTH))?.[1];

/** What the person wrote in answer to a question, without the options that they only picked. */
export function ownWords(answer: unknown, question: JsonObject): string[] {
  const options = question.options ?? question.choices;
  const labels = [...asList(options), ...objectsIn(options).map(({ label }) => label)].flatMap(
    (label) => asString(label) ?? [],
  );
  labels.sort((a, b) => b.length - a.length);
  return [answer].flat().flatMap((each) => {
    let rest = asString(each)?.trim() ?? "";
    // Several picks are joined with commas, and typed words come last.
    const picked = () => labels.find((label) => label && `${rest}, `.startsWith(`${label}, `));
    for (let label = picked(); label; label = picked()) rest = rest.slice(label.length + 2);
    return rest || [];
  });
}
