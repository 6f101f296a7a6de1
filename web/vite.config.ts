import { fileURLToPath } from "node:url";
import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "./", // the server sets <base>, so that a proxy may serve the console below any path
  plugins: [react(), tailwind()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  build: {
    outDir: "../internal/doors/console/dist",
    emptyOutDir: true,
    target: ["chrome126", "firefox135", "safari18.4"],
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 600, // e2e/size.spec.ts holds the limit that matters
    rolldownOptions: { checks: { moduleLevelDirective: false } }, // libraries have them for React's server and compiler
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "/api": "http://127.0.0.1:7400" } },
  test: { include: ["src/**/*.test.ts"], execArgv: "rawJSON" in JSON ? [] : ["--harmony-json-parse-with-source"] },
});
