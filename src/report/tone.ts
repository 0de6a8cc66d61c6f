// Apart from the other wording, because the receipt page's script needs these and nothing of an audit.
export type Tone = "good" | "bad" | "caution" | "quiet";

export const MARKS: Readonly<Record<Tone, string>> = { good: "✓", bad: "✗", caution: "!", quiet: "–" };
