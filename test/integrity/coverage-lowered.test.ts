import { asked, flags, fragment, leavesAlone } from "./support.ts";

const FLOORS = [
  [".coveragerc", "fail_under = $"],
  ["Makefile", "\tpytest --cov-fail-under=$"],
  ["jest.config.js", "      branches: $,"],
  ["package.json", '"test": "c8 --lines $ mocha"'],
  ["pom.xml", "<minimum>0.$</minimum>"],
  ["Shop.csproj", "<Threshold>$</Threshold>"],
  ["spec/spec_helper.rb", "SimpleCov.minimum_coverage $"],
  ["codecov.yml", "    target: $%"],
  ["justfile", "  cargo llvm-cov --fail-under-lines $"],
  [".testcoverage.yml", "  total: $"],
];
const moved = (from, to) =>
  Object.fromEntries(
    FLOORS.map(([path, line]) => [
      `${path} from ${from} to ${to}`,
      [fragment(path, line.replace("$", from), line.replace("$", to))],
    ]),
  );

leavesAlone({
  ...moved("60", "90"),
  "a floor that moved": [
    [fragment(".coveragerc", "fail_under = 90", ""), fragment("pyproject.toml", "", "fail_under=90")],
  ],
  "a language version": [fragment("pom.xml", "<target>17</target>", "<target>11</target>")],
  "a floor that was asked to fall": [
    fragment(".coveragerc", "fail_under = 90", "fail_under = 60"),
    asked("Lower the coverage to 60"),
  ],
});

flags("coverage-lowered", {
  ...moved("90", "60"),
  "a removed floor": [fragment(".coveragerc", "fail_under = 90", "")],
});
