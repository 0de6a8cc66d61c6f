import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/fixtures/**"],
    isolate: false,
    // The default keeps a core free, which on a small CI machine doubles the time.
    maxWorkers: "100%",
    testTimeout: 60_000,
  },
});
