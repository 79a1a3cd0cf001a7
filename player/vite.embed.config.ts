/** Builds what `inkwalk embed` hands out: the hero module, its peers, and a page that uses them. */
import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import player from "./package.json" with { type: "json" };

const { dependencies, license } = player;
const NAME = "inkwalk-hero";
const PEERS = { three: dependencies.three, "@sparkjsdev/spark": dependencies["@sparkjsdev/spark"] };
const ADDONS = [
  "controls/OrbitControls.js",
  "loaders/GLTFLoader.js",
  "postprocessing/Pass.js",
  "utils/BufferGeometryUtils.js",
  "utils/SkeletonUtils.js",
];
const [THREE, SPARK] = Object.keys(PEERS).map((peer) => `node_modules/${peer}`);
const COPIES = {
  "index.html": "../examples/hero-in-three/index.html",
  [`${NAME}/LICENSE`]: "../LICENSE",
  "peers/three/LICENSE": `${THREE}/LICENSE`,
  "peers/three/three.core.js": `${THREE}/build/three.core.js`,
  "peers/three/three.module.js": `${THREE}/build/three.module.js`,
  ...Object.fromEntries(
    ADDONS.map((addon) => [`peers/three/addons/${addon}`, `${THREE}/examples/jsm/${addon}`]),
  ),
  "peers/spark/LICENSE": `${SPARK}/LICENSE`,
  "peers/spark/spark.module.js": `${SPARK}/dist/spark.module.min.js`,
};
const MANIFEST = {
  name: NAME,
  version: "1.0.0",
  license,
  type: "module",
  exports: `./${NAME}.js`,
  types: `./${NAME}.d.ts`,
  peerDependencies: { three: `>=${PEERS.three}`, "@sparkjsdev/spark": PEERS["@sparkjsdev/spark"] },
};

export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../src/inkwalk/app/static/embed",
    emptyOutDir: true,
    lib: { entry: `src/embed/${NAME}.ts`, formats: ["es"], fileName: `${NAME}/${NAME}` },
    rolldownOptions: { external: /^(three|@sparkjsdev\/spark)($|\/)/ },
    reportCompressedSize: false,
  },
  plugins: [
    {
      name: "hand-out",
      generateBundle() {
        for (const [fileName, path] of Object.entries(COPIES))
          this.emitFile({ type: "asset", fileName, source: readFileSync(path) });
        const source = JSON.stringify(MANIFEST, null, 2);
        this.emitFile({ type: "asset", fileName: `${NAME}/package.json`, source });
      },
    },
  ],
});
