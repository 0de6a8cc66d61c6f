import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

declare const BUILD_HASH: string | undefined;

/** Differs whenever the code does, so that nothing cached by one build is trusted by another. */
export const BUILD: string = typeof BUILD_HASH === "string" ? BUILD_HASH : "source";
