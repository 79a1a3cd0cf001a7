import { defineConfig } from "vite";
import { site } from "./build/site.ts";
import { wasmApart } from "./build/wasm-apart.ts";

export default defineConfig({
  base: "./",
  plugins: [wasmApart("assets"), site()],
  build: {
    outDir: "../src/inkwalk/app/static",
    emptyOutDir: true,
    rolldownOptions: { input: ["index.html", "play.html"] },
    // Three and Spark load only once a hero is shown.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
  },
});
