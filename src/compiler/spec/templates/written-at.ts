import type { Reference, Template } from "../../../catalog/value.ts";
import type { SourceNode } from "../../source/source-node.ts";

/**
 * References and URLs are checked once the tools are whole, long after they were read. They go into the catalog
 * as they are, so the place to report a fault at is kept beside them.
 */
const nodes = new WeakMap<Reference | Template, SourceNode>();

export function writtenAt<Written extends Reference | Template>(node: SourceNode, written: Written): Written {
  nodes.set(written, node);
  return written;
}

/** Undefined for what came from a document, or from the compiler itself. */
export const nodeOf = (written: Reference | Template): SourceNode | undefined => nodes.get(written);
