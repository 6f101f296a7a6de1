import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

export default defineConfig({
  projects: [process.env.BENCH ? { testDir: "bench", timeout: 20 * 60_000 } : { testDir: "e2e", timeout: 180_000 }],
  workers: process.env.BENCH ? 1 : 2,
  fullyParallel: true,
  reporter: "list",
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1360, height: 860 },
    actionTimeout: 20_000,
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium },
  },
});
