import { hasFlag, splitArguments, writtenFlags } from "../arguments.ts";
import type { Runner } from "../runner.ts";

const VALUED = `-f --file -t --tag --target --build-arg --build-context --platform --progress --label --annotation
  --secret --ssh --network --add-host --cache-from --cache-to -o --output --builder --iidfile --metadata-file --attest
  --allow --no-cache-filter --shm-size --ulimit -m --memory --format --context -c -H --host --config -l --log-level
  -p --project-name --project-directory --env-file --profile --ansi --parallel --set --jobs --arch --os`.split(/\s+/);
const INERT = ["-h", "--help", "--check", "--call", "--print", "--dry-run"];

const FAILED =
  /^(?:(?:ERROR: )?(?:failed to build: )?(?:target [\w.-]+: )?failed to solve\b|#\d+ ERROR: process "|The command '.+' returned a non-zero code: |Error: (?:error )?building at STEP |(?:ERROR: )?Service '[\w.-]+' failed to build)/;
const NO_ENGINE =
  /^(?:ERROR: )?(?:Cannot connect to the Docker daemon|failed to connect to the docker API|error during connect:)/;
const BUILT =
  /^(?:#\d+ (?:naming to|writing image|unpacking to) \S+ (?:[\d.]+s )?done$|Successfully (?:built [\da-f]{12}$|tagged [\w./-]+:\S+$)| ?(?:✔ )?(?:Image |Service )?[\w./:-]+ +Built(?: +[\d.]+s)?$)/;

export const dockerBuild: Runner = {
  name: "docker build",
  kind: "build",
  aliases: ["docker", "podman", "buildx"],
  programs: ["docker", "docker-compose", "podman", "podman-compose", "buildah", "nerdctl"],
  match([program = "", ...args]) {
    const parsed = splitArguments(args, VALUED);
    if (hasFlag(parsed, ...INERT)) return undefined;
    const words = [...parsed.positionals];
    const group = /^(?:compose|buildx|image|builder)$/.test(words[0] ?? "") ? words.shift() : undefined;
    const command = words.shift();
    if (command !== "build" && !(group === "buildx" && command === "bake")) return undefined;
    // Services and bake targets are parts of the project. A plain build has one positional, its context.
    const namesParts = group === "compose" || program.endsWith("-compose") || command === "bake";
    const targets = namesParts ? words : words.slice(-1).filter((context) => !/^(?:\.\/?|-)$/.test(context));
    const variants = writtenFlags(parsed, ["-f", "--file", "--target", "--platform"]);
    return { targets, filters: [], ...(variants.length > 0 && { variants }) };
  },
  signature:
    /^#\d{1,4} (?:naming to|writing image) \S|^(?:ERROR: )?(?:failed to build: )?(?:target [\w.-]{1,100}: )?failed to solve\b|^Successfully (?:built [\da-f]{12}$|tagged [\w./-]{1,200}:\w)|^Error: building at STEP /m,
  read(lines) {
    // Services build side by side, so one image's success does not outweigh another's failure.
    const failed = lines.findLastIndex((text) => FAILED.test(text));
    if (failed >= 0) return [{ outcome: "failed", basis: "summary", line: failed }];
    const built = lines.findLastIndex((text) => BUILT.test(text));
    if (built >= 0) return [{ outcome: "passed", basis: "summary", line: built }];
    const line = lines.findIndex((text) => NO_ENGINE.test(text));
    return line < 0 ? [] : [{ outcome: "unfinished", basis: "summary", line }];
  },
  failureSamples: ['ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 2'],
};
