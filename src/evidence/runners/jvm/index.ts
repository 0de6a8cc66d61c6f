import type { Runner } from "../runner.ts";
import { gradleBuild } from "./gradle-build.ts";
import { gradleTest } from "./gradle-test.ts";
import { mavenBuild } from "./maven-build.ts";
import { mavenTest } from "./maven-test.ts";

export const JVM_RUNNERS: readonly Runner[] = [mavenTest, mavenBuild, gradleTest, gradleBuild];
