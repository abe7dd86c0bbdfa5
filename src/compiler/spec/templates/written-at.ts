import type { Reference, Template } from "../../../catalog/value.ts";
import type { SourceNode } from "../../source/source-node.ts";

/**
 * Where each reference and URL was written, for checks that run after the tools are compiled. It is kept in a
 * side table because the objects themselves go into the catalog.
 */
const nodes = new WeakMap<Reference | Template, SourceNode>();

export function writtenAt<Written extends Reference | Template>(node: SourceNode, written: Written): Written {
  nodes.set(written, node);
  return written;
}

/** Undefined for what came from a document, or from the compiler itself. */
export const nodeOf = (written: Reference | Template): SourceNode | undefined => nodes.get(written);
