import type { Runner } from "../runner.ts";
import { cmakeBuild } from "./cmake-build.ts";
import { ctest } from "./ctest.ts";
import { googletest } from "./googletest.ts";
import { ninja } from "./ninja.ts";

export const C_RUNNERS: readonly Runner[] = [ctest, googletest, cmakeBuild, ninja];
