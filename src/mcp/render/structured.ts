import { INCOMPLETE_KEY, PART_KEY } from "../../catalog/tool.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { LEADS_ON } from "../../formats/json/members.ts";
import { faultAgainst } from "../../runtime/response/output-schema.ts";

const MAX_REPEATED_CHARS = 200;

/** Stands for a required field that is in another part. */
function placeholder(key: string, field: unknown): unknown {
  if (typeof field === "string") return field.length > MAX_REPEATED_CHARS || LEADS_ON.test(key) ? "" : field;
  return Array.isArray(field) ? [] : isRecord(field) ? {} : field;
}

/**
 * Some clients show a model the structured content alone, so a part carries its notes there. They throw on
 * content that does not match the schema, so this is undefined if no form of it does.
 */
export function structuredPart(
  part: unknown,
  whole: unknown,
  notes: string[],
  schema: SchemaObject,
): unknown {
  const said = { [INCOMPLETE_KEY]: notes.join("\n") };
  const forms: unknown[] = [];
  if (isRecord(part) && isRecord(whole)) {
    const required = [schema, ...(schema.anyOf ?? [])].flatMap((each) =>
      isRecord(each) ? (each.required ?? []) : [],
    );
    const elsewhere = (required as string[]).filter(
      (key) => Object.hasOwn(whole, key) && !Object.hasOwn(part, key),
    );
    const filled = Object.fromEntries(elsewhere.map((key) => [key, placeholder(key, whole[key])]));
    forms.push({ ...said, ...filled, ...part });
  }
  forms.push({ ...said, [PART_KEY]: part });
  return forms.find((form) => faultAgainst(form, schema) === undefined);
}
