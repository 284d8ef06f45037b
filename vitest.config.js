import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Most tests start the real command on a real repository, so the limits only catch hangs.
const shared = { globalSetup: ['test/support/build.js'], testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // A worker often waits for a deadline or the disk, so more workers than cores keep the cores busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...shared,
          name: 'product',
          // Tests share no state, so a worker keeps its modules and its running command from one file to the next.
          isolate: false,
          include: ['test/**/*.test.js'],
          exclude: ['test/{real-agents,browser,github,package,sandbox,signing,mcp,faults}/**'],
        },
      },
      // These start Node afresh for every command or call, so a few of them take as long as hundreds of the others.
      { test: { ...shared, name: 'processes', isolate: false, include: ['test/{mcp,faults}/*.test.js'] } },
      { test: { name: 'package', include: ['test/package/*.test.js'], testTimeout: 600_000, hookTimeout: 120_000 } },
      { test: { ...shared, name: 'sandbox', include: ['test/sandbox/*.test.js'] } },
      { test: { ...shared, name: 'signing', isolate: false, include: ['test/signing/*.test.js'] } },
      { test: { ...shared, name: 'browser', include: ['test/browser/*.test.js'] } },
      {
        test: {
          ...shared,
          name: 'github',
          include: ['test/github/*.test.js'],
          isolate: false,
          globalSetup: [...shared.globalSetup, 'test/github/install.js'],
        },
      },
      {
        test: {
          ...shared,
          name: 'agents',
          // A workflow starts its CLI many times, and OpenCode is slow to start.
          testTimeout: 360_000,
          include: ['test/real-agents/*.test.js'],
          globalSetup: [...shared.globalSetup, 'test/real-agents/install.js'],
        },
      },
    ],
  },
});
