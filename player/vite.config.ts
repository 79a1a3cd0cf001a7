import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../src/inkwalk/app/static",
    emptyOutDir: true,
    rolldownOptions: { input: ["index.html", "play.html"] },
    // Spark and Rapier carry their WebAssembly inline, and load only once a hero is shown.
    chunkSizeWarningLimit: 9000,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
  },
});
