/** The words of a command line whose only quoting is single quotes. */
export function words(command) {
  return [...command.matchAll(/'([^']*)'|(\S+)/g)].map((found) => found[1] ?? found[2]);
}

/** What `tail 3`, `head 3` or `grep PATTERN` leaves of a capture's lines. */
export function cut(lines, filter) {
  const [program, argument] = filter.split(/ (.*)/);
  const whole = lines.at(-1) === "" ? lines.slice(0, -1) : lines;
  if (program === "tail") return whole.slice(-Number(argument));
  if (program === "head") return whole.slice(0, Number(argument));
  return whole.filter((line) => new RegExp(argument).test(line));
}
