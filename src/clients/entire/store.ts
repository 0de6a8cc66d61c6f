// Where Entire keeps checkpoints among a repository's refs.
import type { Git } from "../../git/git.ts";

export const CHECKPOINT_ID = "[0-9a-f]{12}|[0-9A-HJKMNP-TV-Z]{26}";
export const BRANCH = "entire/checkpoints/v1";
/** These hold work in progress, and may not have been redacted. */
export const TEMPORARY_BRANCH = /(?:^|\/)entire\/[0-9a-f]{7,}(?:-[0-9a-f]{1,6})?(?![\w/-])/;

const WHOLE_ID = new RegExp(`^(?:${CHECKPOINT_ID})$`);
const OWN_REF = new RegExp(`^refs/entire/checkpoints/\\w\\w/(${CHECKPOINT_ID})$`);
const V2_MAIN = "refs/entire/checkpoints/v2/main";
const V2_FULL = "refs/entire/checkpoints/v2/full/";

/** The blob of each file of a checkpoint, by its path below the checkpoint's root. */
export type Files = ReadonlyMap<string, string>;

export const isCheckpointId = (text: string): boolean => WHOLE_ID.test(text);

export class Store {
  /** Every ref that may lead to code. */
  readonly codeRefs: string[] = [];
  readonly #own = new Map<string, string>();
  /** The refs that hold many checkpoints, in the order in which to try them. */
  readonly #shared: string[] = [];
  readonly #rawTranscripts: string[] = [];

  constructor(readonly git: Git) {
    const refs = git.text(["for-each-ref", "--format=%(refname)"])?.split("\n") ?? [];
    for (const ref of refs) {
      const id = OWN_REF.exec(ref)?.[1];
      if (id) this.#own.set(id, ref);
      else if (ref.startsWith(V2_FULL)) this.#rawTranscripts.push(ref);
      else if (/^refs\/(?:heads|remotes)\//.test(ref) && ref.endsWith(`/${BRANCH}`)) this.#shared.push(ref);
      else if (!/^refs\/(?:entire\/|notes\/|stash$)/.test(ref) && !TEMPORARY_BRANCH.test(ref)) this.codeRefs.push(ref);
    }
    if (refs.includes(V2_MAIN)) this.#shared.push(V2_MAIN);
  }

  idsStartingWith(prefix: string): string[] {
    if (!/^[0-9a-z]{2,26}$/i.test(prefix)) return [];
    const shard = prefix.slice(0, 2).toLowerCase();
    const sharded = this.#shared
      .flatMap((ref) => this.git.text(["ls-tree", "--full-tree", "--name-only", `${ref}:${shard}`])?.split("\n") ?? [])
      .map((rest) => shard + rest);
    return [...new Set([...this.#own.keys(), ...sharded])].filter(
      (id) => isCheckpointId(id) && id.toLowerCase().startsWith(prefix.toLowerCase()),
    );
  }

  /** The root tree of each of these checkpoints that the clone has. */
  treesOf(ids: readonly string[]): Map<string, string> {
    const places = ids.flatMap((id) => {
      const own = this.#own.get(id);
      const names = [...(own ? [`${own}^{tree}`] : []), ...this.#shared.map((ref) => shardedIn(ref, id))];
      return names.map((name) => `${name} ${id}`);
    });
    const trees = new Map<string, string>();
    const listing = this.git.run(["cat-file", "--batch-check=%(objecttype) %(objectname) %(rest)"], places.join("\n"));
    for (const [, tree = "", id = ""] of listing.stdout.toString().matchAll(/^tree (\w+) (\w+)$/gm)) {
      if (!trees.has(id)) trees.set(id, tree);
    }
    return trees;
  }

  filesOf(id: string, tree: string): Files {
    // Version 2 keeps the native transcripts apart, so that they can expire.
    const trees = [...this.#rawTranscripts.map((ref) => shardedIn(ref, id)), tree];
    const listing = trees.map((each) => this.git.text(["ls-tree", "--full-tree", "-r", "-z", each]) ?? "").join("");
    const files = [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)];
    return new Map(files.map(([, blob = "", path = ""]) => [path, blob]));
  }

  /** Those of these trees whose metadata names the session. */
  holding(session: string, trees: readonly string[]): Set<string> {
    if (!trees.length) return new Set();
    const options = ["-l", "-F", "--full-name", "--no-color", "--no-textconv", "--no-recurse-submodules"];
    const { stdout } = this.git.run(["grep", ...options, "-e", `"${session}"`, ...trees, "--", ":/*metadata.json"]);
    return new Set(stdout.toString().match(/^\w+/gm));
  }
}

function shardedIn(ref: string, id: string): string {
  return `${ref}:${id.slice(0, 2)}/${id.slice(2)}`;
}
