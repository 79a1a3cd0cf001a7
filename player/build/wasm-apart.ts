/** Takes the base64 WebAssembly out of Spark's and Rapier's scripts, into files of its own. */
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

const DOWNLOADS = fileURLToPath(new URL("../src/game/downloads.ts", import.meta.url));

/** `inline` matches the expression for the bytes; "AGFzbQ" is how WebAssembly starts in base64. */
const LIBRARIES = [
  {
    name: "spark",
    file: /spark\.module\.js$/,
    inline:
      /\(typeof atob[^)]*\)\("(AGFzbQ[^"]+)"\)\.buffer;([\s\S]{0,80})WebAssembly\.compile\(\w+\)/,
    // Spark never looks for a failure here, and its workers would wait for ever. So the import fails.
    instead: "null;$2Promise.resolve(await compiledApart())",
  },
  {
    name: "rapier",
    file: /rapier\.mjs$/,
    inline: /\w+\.toByteArray\("(AGFzbQ[^"]+)"\)\.buffer/,
    instead: "compiledApart()",
  },
];

/** `folder` is relative to the page. */
export function wasmApart(folder: string, { gzip = false } = {}): Plugin {
  return {
    name: "wasm-apart",
    apply: "build",
    transform: {
      filter: { id: LIBRARIES.map(({ file }) => file) },
      handler(code, id) {
        const library = LIBRARIES.find(({ file }) => file.test(id));
        const base64 = library?.inline.exec(code)?.[1];
        if (!library || !base64) return this.error(`${id} no longer holds its WebAssembly inline.`);
        const bytes = Buffer.from(base64, "base64");
        const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 8);
        const fileName = `${folder}/${library.name}-${hash}.wasm${gzip ? ".gz" : ""}`;
        this.emitFile({ type: "asset", fileName, source: gzip ? gzipSync(bytes) : bytes });
        const loader = `
          import { fetchBytes as fetchApart } from ${JSON.stringify(DOWNLOADS)};
          let moduleApart;
          function compiledApart() {
            const url = new URL("${fileName}", document.baseURI);
            return (moduleApart ??= fetchApart(url).then(WebAssembly.compile));
          }
        `;
        return { code: loader + code.replace(library.inline, library.instead), map: null };
      },
    },
  };
}
