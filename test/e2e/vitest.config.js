import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: fileURLToPath(new URL("../../node_modules/.vite/e2e", import.meta.url)),
  test: { include: ["**/*.e2e.ts"], testTimeout: 120_000, maxWorkers: 2 },
});
