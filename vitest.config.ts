import { defineConfig } from "vitest/config";

/** Suites that need more than `npm test` may ask for: a browser, an install, an outside runner, a real API. */
const SLOW_SUITES = ["browser", "package", "conformance", "python", "real"];

export default defineConfig({
  test: {
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: SLOW_SUITES.map((name) => `test/${name}/**`),
        },
      },
      ...SLOW_SUITES.map((name) => ({
        extends: true as const,
        test: { name, include: [`test/${name}/**/*.test.ts`] },
      })),
    ],
  },
});
