import type { Schema } from "../../formats/json-schema/schema.ts";
import type { Site } from "../site.ts";
import type { Spec } from "./format.ts";

/** What every part of one spec file's compilation needs. */
export interface SpecContext {
  spec: Spec;
  root: Site;
  /** The document's shared schemas, and those of the file's own. */
  definitions: Map<string, Schema>;
  lookUp: (name: string) => Schema | undefined;
}
