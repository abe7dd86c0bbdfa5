import type { CatalogSource } from "./index.ts";

/** The catalog module, which `postern build` writes beside the Worker's code. */
declare const catalog: CatalogSource;
export default catalog;
