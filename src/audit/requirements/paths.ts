// A session's paths are those of the machine, the folder or the worktree in which it ran. The tree's begin at its top.
import { baseName, isAbsolute, isWithin, relativePath } from "../../base/paths.ts";
import type { WorkRecord } from "../../requirements/record.ts";
import type { Requirement } from "../../requirements/requirement.ts";

export class TreePaths {
  /** Where the session had the tree's top, the deepest first. */
  readonly #tops: string[];

  /** `root` is the folder in which the session began, and `top` the tree's top as the session saw it, if known. */
  constructor(
    paths: readonly string[],
    { touches }: WorkRecord,
    private readonly root: string,
    top?: string,
  ) {
    const known = new Set(paths);
    const names = new Set(paths.map(baseName));
    const found = new Set<string>();
    for (const { path } of touches) {
      if (!isAbsolute(path) || !names.has(baseName(path))) continue;
      let slash = path.indexOf("/");
      while (slash >= 0 && !known.has(path.slice(slash + 1))) slash = path.indexOf("/", slash + 1);
      const candidate = path.slice(0, Math.max(slash, 0));
      // A README.md in some other folder does not make that folder a copy of the project.
      const isDeep = path.includes("/", slash + 1);
      if (candidate && (isDeep || (!top && isWithin(candidate, root)))) found.add(candidate);
    }
    const own = top ?? [...found].find((each) => isWithin(each, root)) ?? root;
    const copies = [...found].filter((each) => !isWithin(own, each) || /worktree/i.test(relativePath(own, each)));
    this.#tops = [own, ...copies].sort((a, b) => b.length - a.length);
  }

  /** Undefined for a path outside the project. The top itself is "". */
  of(path: string): string | undefined {
    if (path.includes("\0") || /^\.\.(?:\/|$)/.test(path)) return undefined;
    if (!isAbsolute(path)) return path;
    const top = this.#tops.find((each) => each && isWithin(each, path));
    return top === undefined ? undefined : path.slice(top.length + 1);
  }

  inRecord(record: WorkRecord): WorkRecord {
    const touches = record.touches.flatMap((touch) => {
      const path = this.of(touch.path);
      return path === undefined ? [] : [{ ...touch, path }];
    });
    return { ...record, touches };
  }

  inRequirement(requirement: Requirement): Requirement {
    const { assertion } = requirement;
    const path = "path" in assertion && assertion.path && isAbsolute(assertion.path) && this.of(assertion.path);
    return path && this.root ? { ...requirement, assertion: { ...assertion, path } } : requirement;
  }
}
