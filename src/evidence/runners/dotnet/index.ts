import type { Runner } from "../runner.ts";
import { dotnetBuild } from "./dotnet-build.ts";
import { dotnetFormat } from "./dotnet-format.ts";
import { dotnetTest } from "./dotnet-test.ts";

export const DOTNET_RUNNERS: readonly Runner[] = [dotnetTest, dotnetBuild, dotnetFormat];
