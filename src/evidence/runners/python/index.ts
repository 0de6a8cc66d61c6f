import type { Runner } from "../runner.ts";
import { black } from "./black.ts";
import { pythonBuild } from "./build.ts";
import { flake8 } from "./flake8.ts";
import { importLinter } from "./import-linter.ts";
import { mkdocs } from "./mkdocs.ts";
import { mypy } from "./mypy.ts";
import { nox } from "./nox.ts";
import { pylint } from "./pylint.ts";
import { pyright } from "./pyright.ts";
import { pytest } from "./pytest.ts";
import { ruffCheck } from "./ruff-check.ts";
import { ruffFormat } from "./ruff-format.ts";
import { sphinx } from "./sphinx.ts";
import { tox } from "./tox.ts";
import { ty } from "./ty.ts";
import { unittest } from "./unittest.ts";

export const PYTHON_RUNNERS: readonly Runner[] = [
  pytest,
  ruffCheck,
  ruffFormat,
  mypy,
  pyright,
  ty,
  unittest,
  tox,
  nox,
  flake8,
  pylint,
  importLinter,
  black,
  pythonBuild,
  mkdocs,
  sphinx,
];
