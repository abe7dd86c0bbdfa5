import type { BodyFormat } from "../../catalog/request.ts";
import type { OperationBody } from "./api.ts";
import { readContent } from "./content.ts";
import { type Context, withDescription } from "./context.ts";
import { type Fields, flagIn, objectIn, textIn } from "./fields.ts";
import { encodingOf, essenceOf, isMediaType, isRange } from "../../formats/http/media-type.ts";

const PREFERENCE: BodyFormat["encoding"][] = ["json", "form", "multipart", "jsonLines", "text", "bytes"];

export function readRequestBody(body: Fields, context: Context): OperationBody | undefined {
  const content = Object.entries(objectIn(body.content)).map(([type, media]) => ({
    type: type.trim(),
    media,
  }));
  const [first, ...others] = content.sort((a, b) => rankOf(a.type) - rankOf(b.type));
  if (!first) return undefined;

  let chosen = readContent(first.type, first.media, context);
  // A form cannot carry a file.
  const multipart = chosen.encoding === "form" && others.find(({ type }) => encodingOf(type) === "multipart");
  if (multipart) {
    const alternative = readContent(multipart.type, multipart.media, context);
    if (Object.values(alternative.fields ?? {}).some((field) => field.binary)) chosen = alternative;
  }

  const description = textIn(body.description);
  const inner = typeof chosen.schema === "object" ? chosen.schema.description : undefined;
  const schema = description ? withDescription(chosen.schema, description, inner) : chosen.schema;
  return { ...chosen, schema, required: flagIn(body.required) === true };
}

function rankOf(type: string): number {
  const essence = essenceOf(type);
  if (essence === "application/json") return -2;
  // A merge patch has the shape of the resource, which is easier to write than a list of patch operations.
  if (essence === "application/merge-patch+json") return -1;
  if (!isMediaType(type)) return PREFERENCE.length + 1;
  const rank = PREFERENCE.indexOf(encodingOf(type));
  const isUnusual = isRange(type) || (encodingOf(type) === "multipart" && essence !== "multipart/form-data");
  return isUnusual ? rank + 0.5 : rank;
}
