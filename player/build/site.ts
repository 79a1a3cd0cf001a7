/**
 * Builds `site/player`, which `inkwalk publish` copies into every site. The reader is a classic
 * script, since a page that is opened from a disk may run no module. The engine is one gzipped
 * module, which the reader opens itself.
 */
import { appendFileSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type InlineConfig, type Plugin } from "vite";
import { wasmApart } from "./wasm-apart.ts";

const FOLDER = "player";
const LICENCES = "licences.txt";
/** Those that Vite does not find by itself, as they bring no script. */
const OTHER_LICENCES = {
  Inkwalk: "../LICENSE",
  "Bangers (font)": "node_modules/@fontsource/bangers/LICENSE",
  "Comic Neue (font)": "node_modules/@fontsource/comic-neue/LICENSE",
};

function bundle(name: string, input: string, format: "iife" | "es", outDir: string): InlineConfig {
  return {
    configFile: false,
    logLevel: "warn",
    base: "./",
    experimental: {
      renderBuiltUrl: (file, { hostType }) =>
        hostType === "js"
          ? { runtime: `new URL(${JSON.stringify(file)}, document.baseURI).href` }
          : { relative: true },
    },
    build: {
      outDir,
      emptyOutDir: false,
      assetsDir: FOLDER,
      cssCodeSplit: false,
      modulePreload: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      license: format === "es" && { fileName: LICENCES },
      rolldownOptions: {
        input,
        preserveEntrySignatures: format === "es" && "strict",
        output: {
          format,
          codeSplitting: false,
          entryFileNames: `${FOLDER}/${name}-[hash].js`,
          assetFileNames: ({ names }) =>
            `${FOLDER}/${names[0].endsWith(".css") ? name : "[name]"}-[hash][extname]`,
        },
      },
    },
  };
}

const gzipEntry: Plugin = {
  name: "gzip-entry",
  generateBundle: {
    order: "post",
    handler(_, files) {
      for (const [name, file] of Object.entries(files)) {
        if (file.type !== "chunk") continue;
        this.emitFile({ type: "asset", fileName: `${name}.gz`, source: gzipSync(file.code) });
        delete files[name];
      }
    },
  },
};

export function site(): Plugin {
  let outDir = "";
  return {
    name: "site",
    apply: "build",
    configResolved(config) {
      outDir = resolve(config.root, config.build.outDir, "site");
    },
    async writeBundle() {
      await build(bundle("reader", "src/site/main.ts", "iife", outDir));
      await build({
        ...bundle("engine", "src/site/engine.ts", "es", outDir),
        plugins: [wasmApart(FOLDER, { gzip: true }), gzipEntry],
      });
      for (const [name, file] of Object.entries(OTHER_LICENCES)) {
        appendFileSync(join(outDir, LICENCES), `\n## ${name}\n\n${readFileSync(file, "utf8")}`);
      }
    },
  };
}
