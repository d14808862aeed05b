import { defineConfig } from "vitest/config";

// Siblings are imported from `dist`, as Node loads them, so that workers and module state behave as they do for users.
const shared = { server: { deps: { external: [/\/dist\//] } } };

export default defineConfig({
  test: {
    reporters: ["default", "./test/support/skip-reporter.js"],
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: ["{generator,packages/*}/test/**/*.test.ts", "test/*.test.ts"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        // These install or build what they test against: the packed package, Python, a Collector.
        test: {
          ...shared,
          name: "integration",
          include: ["test/integration/**/*.test.ts"],
          exclude: [
            "**/node_modules/**",
            "test/integration/adapters/**",
            ...(process.env.TEST_JAEGER ? [] : ["**/jaeger.test.ts"]),
          ],
          testTimeout: 300_000,
          hookTimeout: 1_800_000,
        },
      },
      {
        // `npm run test:adapters` installs the agent libraries and runs these on the Node that they need.
        test: { ...shared, name: "adapters", include: ["test/integration/adapters/*.test.ts"], testTimeout: 60_000 },
      },
    ],
  },
});
