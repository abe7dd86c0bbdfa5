/** The one module through which a Worker, ours or a user's, gets what the build made. */
export const CATALOG_MODULE = "catalog.js";
export const MANIFEST_FILE = "catalog/manifest.txt";
export const ENGINE_CODE = "catalog/engine/engine.js";
export const ENGINE_WASM = "catalog/engine/quickjs.wasm";

export const CATALOG_TYPES = `import type { CatalogSource } from "postern";

declare const catalog: CatalogSource;
export default catalog;
`;

/**
 * Each shard's path is spelled out so that Wrangler finds it, and ships it as a module that is loaded on demand.
 * A part that only some projects need belongs here too: a Worker carries only what this module imports.
 */
export function catalogModule(shardFiles: string[], hasScripts: boolean): string {
  const imports = shardFiles.map(
    (file) => `  ${JSON.stringify(file)}: () => import(${JSON.stringify(`./catalog/${file}`)}),\n`,
  );
  const engineImports = `import { createEngine } from "./${ENGINE_CODE}";\nimport wasm from "./${ENGINE_WASM}";\n`;
  return `// Written by "postern build".
import manifest from "./${MANIFEST_FILE}";
${hasScripts ? engineImports : ""}
const shards = {
${imports.join("")}};

export default {
  manifest,
  load: async (file) => (await shards[file]()).default,
${hasScripts ? "  engine: () => createEngine(wasm),\n" : ""}};
`;
}
