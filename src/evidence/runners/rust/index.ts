import type { Runner } from "../runner.ts";
import { cargoBuild } from "./cargo-build.ts";
import { cargoCheck } from "./cargo-check.ts";
import { cargoClippy } from "./cargo-clippy.ts";
import { cargoFmt } from "./cargo-fmt.ts";
import { cargoNextest } from "./cargo-nextest.ts";
import { cargoTest } from "./cargo-test.ts";

export const RUST_RUNNERS: readonly Runner[] = [cargoTest, cargoNextest, cargoCheck, cargoBuild, cargoClippy, cargoFmt];
