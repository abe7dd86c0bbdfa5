import type { Reference, Template } from "../../catalog/value.ts";
import type { Site } from "../site.ts";

/**
 * References and URLs are checked once the tools are whole, long after they were read. They go into the catalog
 * as they are, so the place to report a fault at is kept beside them.
 */
const sites = new WeakMap<Reference | Template, Site>();

export function writtenAt<Written extends Reference | Template>(site: Site, written: Written): Written {
  sites.set(written, site);
  return written;
}

/** Undefined for what came from a document, or from the compiler itself. */
export const siteOf = (written: Reference | Template): Site | undefined => sites.get(written);
