import type { Flatten } from "../../formats/json-schema/flatten.ts";
import type { Definitions, Schema } from "../../formats/json-schema/schema.ts";
import type { SchemaNormaliser } from "../schema/normalise.ts";
import type { Expansion } from "./expansion.ts";
import type { Fields } from "./fields.ts";
import type { References } from "./references.ts";

/** What reading any part of a document needs. */
export interface Context {
  root: Fields;
  version: "2.0" | "3.0" | "3.1" | "3.2";
  references: References;
  schemas: SchemaNormaliser;
  definitions: Definitions;
  flatten: Flatten;
  expansion: Expansion;
  /** Reports at the operation being read. */
  warn(message: string): void;
}

/** Skips one operation. The message is the reason. */
export class UnusableOperation extends Error {}

/** Replaces the description, unless every paragraph is absent. */
export function withDescription(schema: Schema, ...paragraphs: (string | undefined)[]): Schema {
  const description = [...new Set(paragraphs.filter(Boolean))].join("\n\n");
  if (description === "" || schema === false) return schema;
  return schema === true ? { description } : { ...schema, description };
}
