import type { Runner } from "../runner.ts";
import { ava } from "./ava.ts";
import { biome, biomeFormat } from "./biome.ts";
import { bunTest } from "./bun-test.ts";
import { denoCheck, denoLint, denoTest } from "./deno.ts";
import { esbuild } from "./esbuild.ts";
import { eslint } from "./eslint.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nextBuild } from "./next-build.ts";
import { nodeTest } from "./node-test.ts";
import { oxlint } from "./oxlint.ts";
import { playwright } from "./playwright.ts";
import { prettier } from "./prettier.ts";
import { tsc } from "./tsc.ts";
import { tsup } from "./tsup.ts";
import { viteBuild } from "./vite-build.ts";
import { vitest } from "./vitest.ts";
import { webpack } from "./webpack.ts";

export const JAVASCRIPT_RUNNERS: readonly Runner[] = [
  vitest,
  jest,
  bunTest,
  nodeTest,
  mocha,
  playwright,
  ava,
  denoCheck,
  denoLint,
  denoTest,
  tsc,
  biome,
  biomeFormat,
  eslint,
  oxlint,
  prettier,
  viteBuild,
  nextBuild,
  tsup,
  esbuild,
  webpack,
];
