/** A run that ends sooner than this shows nothing. */
const QUIET_MS = 500;
const REDRAW_MS = 100;
const BAR_COLUMNS = 20;
const ERASE_LINE = "\r\x1b[K";

interface Screen {
  isTTY?: boolean;
  write(text: string): unknown;
}

/** One line that is drawn over itself, on a terminal only. */
export class Progress {
  #due: number;
  #drawn = false;

  constructor(
    private readonly screen: Screen,
    private readonly now: () => number = Date.now,
  ) {
    this.#due = now() + QUIET_MS;
  }

  show(done: number, total: number): void {
    if (!this.screen.isTTY || this.now() < this.#due) return;
    this.#due = this.now() + REDRAW_MS;
    this.#drawn = true;
    const bar = "━".repeat(Math.floor((BAR_COLUMNS * done) / total)).padEnd(BAR_COLUMNS, "·");
    this.screen.write(`${ERASE_LINE}${bar} ${done} of ${total} files`);
  }

  /** Call before anything else is printed. */
  clear(): void {
    if (this.#drawn) this.screen.write(ERASE_LINE);
    this.#drawn = false;
  }
}
