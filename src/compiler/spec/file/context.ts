import type { ServiceBinding } from "../../../catalog/server.ts";
import type { Schema } from "../../../formats/json-schema/schema.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { Spec } from "./format.ts";

/** What every part of one spec file's compilation needs. */
export interface SpecContext {
  spec: Spec;
  root: SourceNode;
  binding?: ServiceBinding;
  /** The document's shared schemas, and those of the file's own. */
  definitions: Map<string, Schema>;
  lookUp: (name: string) => Schema | undefined;
}
