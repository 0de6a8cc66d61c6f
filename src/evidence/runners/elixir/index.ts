import type { Runner } from "../runner.ts";
import { credo } from "./credo.ts";
import { dialyzer } from "./dialyzer.ts";
import { mixCompile } from "./mix-compile.ts";
import { mixFormat } from "./mix-format.ts";
import { mixTest } from "./mix-test.ts";

export const ELIXIR_RUNNERS: readonly Runner[] = [mixTest, mixCompile, mixFormat, credo, dialyzer];
