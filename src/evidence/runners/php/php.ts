/** The arguments of `script`, run directly or as `php -d a=b vendor/bin/script`. Undefined: it runs something else. */
export function scriptArguments(argv: readonly string[], script: string): string[] | undefined {
  let index = 0;
  if (argv[0] === "php") {
    index = 1;
    while (/^-[dcn]/.test(argv[index] ?? "")) index += argv[index] === "-d" || argv[index] === "-c" ? 2 : 1;
  }
  const name = argv[index]
    ?.split("/")
    .at(-1)
    ?.replace(/\.phar$/, "");
  return name === script ? argv.slice(index + 1) : undefined;
}
