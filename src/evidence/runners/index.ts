import { C_RUNNERS } from "./c/index.ts";
import { DOTNET_RUNNERS } from "./dotnet/index.ts";
import { ELIXIR_RUNNERS } from "./elixir/index.ts";
import { GENERAL_RUNNERS } from "./general/index.ts";
import { GITHUB_RUNNERS } from "./github/index.ts";
import { GO_RUNNERS } from "./go/index.ts";
import { JAVASCRIPT_RUNNERS } from "./javascript/index.ts";
import { JVM_RUNNERS } from "./jvm/index.ts";
import { PHP_RUNNERS } from "./php/index.ts";
import { PYTHON_RUNNERS } from "./python/index.ts";
import { RUBY_RUNNERS } from "./ruby/index.ts";
import type { Runner } from "./runner.ts";
import { RUST_RUNNERS } from "./rust/index.ts";

export const RUNNERS: readonly Runner[] = [
  ...PYTHON_RUNNERS,
  ...GENERAL_RUNNERS,
  ...GITHUB_RUNNERS,
  ...JAVASCRIPT_RUNNERS,
  ...GO_RUNNERS,
  ...RUST_RUNNERS,
  ...JVM_RUNNERS,
  ...DOTNET_RUNNERS,
  ...RUBY_RUNNERS,
  ...PHP_RUNNERS,
  ...ELIXIR_RUNNERS,
  ...C_RUNNERS,
];
