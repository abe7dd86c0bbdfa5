import { createRequire } from "node:module";
import { dirname } from "node:path";

/** Postern's own folder, whether that is a checkout or inside node_modules. */
export const PACKAGE_DIR = dirname(createRequire(import.meta.url).resolve("postern/package.json"));
