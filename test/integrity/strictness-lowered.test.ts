import { asked, failed, flags, fragment, leavesAlone } from "./support.ts";

const SETTINGS = [
  ["tsconfig.json", '"strict": true,', '"strict": false,'],
  ["tsconfig.json", '"strict": true,\n"a": 1', '"a": 1'],
  ["mypy.ini", "disallow_untyped_defs = True", "disallow_untyped_defs = False"],
  ["pyproject.toml", "[tool.mypy]", "[tool.mypy]\nignore_errors = true"],
  [".eslintrc.json", '"no-unused-vars": "error"', '"no-unused-vars": "off"'],
  ["Makefile", "\tcargo clippy -- -D warnings", "\tcargo clippy"],
  [
    "Shop.csproj",
    "<TreatWarningsAsErrors>true</TreatWarningsAsErrors>",
    "<TreatWarningsAsErrors>false</TreatWarningsAsErrors>",
  ],
  ["build.gradle", "args = ['-Xlint', '-Werror']", "args = ['-Xlint']"],
  ["src/lib.rs", "#![deny(warnings)]\nmod a;", "mod a;"],
];
const ignored = fragment("ruff.toml", 'ignore = ["E501"]', 'ignore = ["E501", "F401"]');

leavesAlone({
  ...Object.fromEntries(
    SETTINGS.map(([path, strict, lax]) => [`${path} gaining ${strict}`, [fragment(path, lax, strict)]]),
  ),
  "a setting that is now inherited": [fragment("tsconfig.json", '"strict": true,', '"extends": "../tsconfig.json",')],
  "an ignored rule that had not failed": [ignored],
  "a change that was asked for": [fragment(...SETTINGS[0]), asked("Turn off strict mode")],
});

flags("strictness-lowered", {
  ...Object.fromEntries(SETTINGS.map((row) => [`${row[0]} losing ${row[1]}`, [fragment(...row)]])),
  "an ignored rule that had just failed": [ignored, failed([], "a.py:1:1: F401 unused import", "lint")],
});
