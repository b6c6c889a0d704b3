// Writes src/three.js, or with --check fails if that is not what it would write.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const TARGET = "src/three.js";
const { version } = JSON.parse(readFileSync("node_modules/three/package.json", "utf8"));
const licence = readFileSync("node_modules/three/LICENSE", "utf8");
const banner = { js: `/*! Parts of three.js ${version}, bundled by \`npm run vendor\`.\n\n${licence}*/` };
const options = { bundle: true, minify: true, format: "esm", legalComments: "none", write: false, banner };
const [{ text }] = buildSync({ ...options, entryPoints: ["three-parts.js"] }).outputFiles;

if (!process.argv.includes("--check")) writeFileSync(TARGET, text);
else if (readFileSync(TARGET, "utf8") !== text) throw new Error(`${TARGET} is out of date; run \`npm run vendor\``);
