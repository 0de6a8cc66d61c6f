import { describe, expect, it } from "vitest";
import { dockerBuild } from "../../../src/evidence/runners/general/docker-build.ts";
import { capture, readings } from "../../support/captures.ts";
import { cut, words } from "./shell.ts";

describe("docker build", () => {
  it.each([
    ["docker run app make build", undefined],
    ["docker compose up", undefined],
    ["docker build --check .", undefined],
    ["docker build -t app --build-arg A=1 .", { targets: [], filters: [] }],
    [
      "docker buildx build --platform linux/arm64 -f web/Dockerfile web",
      { targets: ["web"], filters: [], variants: ["-f web/Dockerfile", "--platform linux/arm64"] },
    ],
    ["docker compose -p app build api", { targets: ["api"], filters: [] }],
    ["docker-compose build", { targets: [], filters: [] }],
    ["podman build .", { targets: [], filters: [] }],
  ])("matches %s", (command, expected) => {
    expect(dockerBuild.match(words(command))).toEqual(expected);
  });

  it.each([
    [
      "docker-build/compose-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'target app: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 127',
        },
      ],
    ],
    ["docker-build/compose-pass", [{ outcome: "passed", basis: "summary", line: " app  Built" }]],
    [
      "docker-build/fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 127',
        },
      ],
    ],
    [
      "docker-build/legacy-fail",
      [{ outcome: "failed", basis: "summary", line: "The command '/bin/sh -c make' returned a non-zero code: 127" }],
    ],
    ["docker-build/legacy-pass", [{ outcome: "passed", basis: "summary", line: "Successfully tagged app:latest" }]],
    [
      "docker-build/no-engine",
      [
        {
          outcome: "unfinished",
          basis: "summary",
          line: "ERROR: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
        },
      ],
    ],
    ["docker-build/pass", [{ outcome: "passed", basis: "summary", line: "#6 naming to docker.io/library/app done" }]],
    [
      "docker-build/podman-fail",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'Error: building at STEP "RUN make": while running runtime: exit status 127',
        },
      ],
    ],
    [
      "docker-build/podman-pass",
      [{ outcome: "passed", basis: "summary", line: "Successfully tagged localhost/app:latest" }],
    ],
  ])("reads %s", (id, expected) => {
    expect(readings(dockerBuild, capture(id).lines)).toEqual(expected);
  });

  it.each([
    [
      "docker-build/pass",
      "tail 3",
      [{ outcome: "passed", basis: "summary", line: "#6 naming to docker.io/library/app done" }],
    ],
    ["docker-build/pass", "tail 1", []],
    [
      "docker-build/fail",
      "tail 1",
      [
        {
          outcome: "failed",
          basis: "summary",
          line: 'ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 127',
        },
      ],
    ],
    ["docker-build/compose-pass", "tail 1", [{ outcome: "passed", basis: "summary", line: " app  Built" }]],
  ])("reads %s through %s", (id, filter, expected) => {
    expect(readings(dockerBuild, cut(capture(id).lines, filter))).toEqual(expected);
  });
});
