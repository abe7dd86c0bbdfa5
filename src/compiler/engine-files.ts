import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENGINE_CODE, ENGINE_WASM } from "./catalog-module.ts";
import { PACKAGE_DIR } from "./package.ts";

/** The script engine, as `scripts/build.js` made it, by its paths in a Worker. */
export const engineFiles = (): [string, string | Uint8Array][] => [
  [ENGINE_CODE, readFileSync(join(PACKAGE_DIR, "dist/engine/engine.js"), "utf8")],
  [ENGINE_WASM, readFileSync(join(PACKAGE_DIR, "dist/engine/quickjs.wasm"))],
];
