import type { Runner } from "../runner.ts";
import { goBuild } from "./go-build.ts";
import { goTest } from "./go-test.ts";
import { goVet } from "./go-vet.ts";
import { gofmt, gofmtWrite } from "./gofmt.ts";
import { golangciLint } from "./golangci-lint.ts";
import { gotestsum } from "./gotestsum.ts";
import { staticcheck } from "./staticcheck.ts";

export const GO_RUNNERS: readonly Runner[] = [
  goTest,
  goBuild,
  goVet,
  gofmt,
  gofmtWrite,
  golangciLint,
  gotestsum,
  staticcheck,
];
