import { isDeepStrictEqual } from "node:util";
import { objectIn } from "../../formats/json/objects.ts";
import type { BodyFormat } from "../../catalog/request.ts";
import type { OperationBody } from "./api.ts";
import { objectFields } from "../schema/fields.ts";
import { type Content, readContent } from "./content.ts";
import { type Context, withDescription } from "./context.ts";
import { type Fields, flagIn, textIn } from "./fields.ts";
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
  // Neither a form nor JSON can carry a file.
  const multipart = others.find(({ type }) => encodingOf(type) === "multipart");
  const alternative =
    multipart &&
    ["form", "json"].includes(chosen.encoding) &&
    readContent(multipart.type, multipart.media, context);
  if (alternative && Object.values(alternative.fields ?? {}).some((field) => field.binary)) {
    const isAlike = isDeepStrictEqual(objectIn(first.media).schema, objectIn(multipart.media).schema);
    chosen = chosen.encoding === "form" ? alternative : withFiles(chosen, alternative, isAlike, context);
  }
  if (chosen.encoding === "bytes") {
    const accepts = content.map(({ type }) => type).filter(isMediaType);
    if (accepts.length > 1 || accepts.some(isRange)) chosen.accepts = accepts;
  }

  const description = textIn(body.description);
  const inner = typeof chosen.schema === "object" ? chosen.schema.description : undefined;
  const schema = description ? withDescription(chosen.schema, description, inner) : chosen.schema;
  return { ...chosen, schema, required: flagIn(body.required) === true };
}

/** A JSON body that goes as `multipart` when it is given a file. */
function withFiles(json: Content, multipart: Content, isAlike: boolean, context: Context): Content {
  const fields = objectFields(json.schema, context.definitions);
  if (!fields) return json;
  const { schema, ...format } = multipart;
  return {
    ...json,
    schema: isAlike ? schema : { anyOf: [json.schema, schema] },
    withFiles: {
      ...format,
      alsoInJson: Object.keys(format.fields ?? {}).filter((name) => Object.hasOwn(fields.properties, name)),
    },
  };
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
