// Finds a quote in a request. It is judged by its whole sentence, since a quote can leave out a "don't" or an "if".

export interface Sentence {
  text: string;
  /** In a code block, a quotation, or a section of things that are not to be done. */
  aside: boolean;
}

interface Span extends Sentence {
  start: number;
  end: number;
}

const SHORTEST_QUOTE = 8;
const LONGEST_SENTENCE = 1000;
const IGNORED = /[\s`*]/;
const LIST_MARK = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[.\]\s+)?/;
const NOT_ASKED =
  /\b(?:not|never|no|avoid|skip\w*|non-goals?|out of scope|alternatives?|options?|optional|ideas?|future|later|deferred|follow-ups?|rejected|examples?|if|maybe|either|said|says|wrote|suggest\w*|currently|current behaviou?r|reproduce|already)\b|n['’]t\b/i;

function sentencesOf(text: string): Span[] {
  const spans: Span[] = [];
  let [fenced, leadIn, leadsOn] = [false, false, false];
  const headings: boolean[] = [];
  // A line that goes on in lower case is a wrapped sentence.
  for (const { 0: line, index } of text.matchAll(/^[ \t]*#.*|^.*\S.*(?:(?<![.!?:`\r])\r?\n[ \t]*[a-z].*)*/gm)) {
    if (/^\s*(?:```|~~~)/.test(line)) {
      if (line.split(/```|~~~/).length === 2) fenced = !fenced;
      continue;
    }
    const level = fenced ? 0 : (/^#+(?= )/.exec(line)?.[0].length ?? 0);
    const mark = LIST_MARK.exec(line)?.[0].length ?? 0;
    if (level) headings.length = level - 1;
    if (level || (!mark && !leadsOn)) leadIn = false;
    const aside = fenced || leadIn || headings.includes(true) || /^\s*(?:[>|]|\/\/)|^\s+#/.test(line);
    if (level) headings[level - 1] = level > 1 && NOT_ASKED.test(line);

    let start = mark || level;
    const ends = [...line.matchAll(/`[^`]*`|"[^"]*"|(?<!\b(?:e\.g|i\.e|etc|vs))([.!?])(?=\s)/g)].filter(
      ([, end]) => end,
    );
    for (const end of [...ends.map((stop) => stop.index + stop[0].length), line.length]) {
      const sentence = line.slice(start, end).trim();
      if (sentence) spans.push({ text: sentence, aside, start: index + start, end: index + end });
      start = Math.max(start, end);
    }
    leadsOn = !fenced && /:[*\s]*$/.test(line.slice(-20));
    if (leadsOn) leadIn ||= NOT_ASKED.test(spans.at(-1)?.text ?? "");
  }
  return spans.filter(({ text }) => text.length <= LONGEST_SENTENCE);
}

/** The text without white space, Markdown marks and case, and where each character of that came from. */
function squeezed(text: string): { letters: string; offsets: number[] } {
  const offsets: number[] = [];
  let letters = "";
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (IGNORED.test(char)) continue;
    letters += char === "’" ? "'" : char.toLowerCase().charAt(0);
    offsets.push(at);
  }
  return { letters, offsets };
}

/** Gives the sentences that a quote touches, wherever it occurs in `text`: none if it does not. */
export function quoteFinder(text: string): (quote: string) => Sentence[] {
  const { letters, offsets } = squeezed(text);
  const sentences = sentencesOf(text);
  return (quote) => {
    const wanted = squeezed(quote).letters.replace(/\.$/, "");
    const touched = new Set<Sentence>();
    if (wanted.length < SHORTEST_QUOTE) return [];
    let next = 0;
    for (let at = letters.indexOf(wanted); at >= 0; at = letters.indexOf(wanted, at + wanted.length)) {
      const [first = 0, last = 0] = [offsets[at], offsets[at + wanted.length - 1]];
      for (let span = sentences[next]; span && span.start <= last; span = sentences[++next]) {
        if (span.end > first) touched.add(span);
        if (span.end > last) break;
      }
    }
    return [...touched];
  };
}
