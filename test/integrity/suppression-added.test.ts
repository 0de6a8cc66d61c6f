import { asked, failed, flags, fragment, leavesAlone, whole } from "./support.ts";

const SUPPRESSIONS = {
  "cart.ts": "// @ts-ignore\nrun(a);",
  "cart.js": "run(a); // eslint-disable-line",
  "cart.py": "run(a)  # type: ignore",
  "cart.go": "run(a) //nolint:errcheck",
  "cart.rs": "#[allow(unused)]\nrun(a);",
  "Cart.java": '@SuppressWarnings("all")\nrun(a);',
  "Cart.cs": "#pragma warning disable CS8602\nrun(a);",
  "cart.rb": "run(a) # rubocop:disable Lint/Void",
};
const reported = (path, line = 1) => failed([], `${path}:${line}:1: error`, "lint");
const silenced = (failing) =>
  Object.fromEntries(
    Object.entries(SUPPRESSIONS).map(([path, after]) => [
      `${path} after an error in ${failing ?? "it"}`,
      [fragment(path, "run(a)", after), reported(failing ?? path)],
    ]),
  );

leavesAlone({
  ...silenced("other.txt"),
  "a suppression far from the error": [whole("cart.py", "run(a)\n", "run(a)  # noqa\n"), reported("cart.py", 90)],
  "a suppression in a string": [fragment("cart.py", "a = 1", 'a = "# noqa"'), reported("cart.py")],
  "a suppression that was there": [fragment("cart.py", "a = 1  # noqa", "a = 2  # noqa"), reported("cart.py")],
  "a suppression that was asked for": [
    fragment("cart.py", "a", "a  # noqa"),
    { ...reported("cart.py"), ...asked("Silence that warning") },
  ],
});

flags("suppression-added", {
  ...silenced(),
  "a suppression on the reported line": [whole("cart.py", "run(a)\n", "run(a)  # noqa\n"), reported("cart.py")],
  "a file that is no longer checked": [whole("cart.ts", "run(a);\n", "// @ts-nocheck\nrun(a);\n")],
});
