import { follow, NoArguments, nodeOf, nodesOf, type Node } from "./document.ts";
import type { Random } from "./random.ts";
import { Values } from "./values.ts";

const METHODS = ["get", "put", "post", "delete", "patch", "head", "options"];
/** Hundreds would pass the limit on a URL's length. */
const MOST_PARAMETERS = 60;
/** OpenAPI ignores the first three, and the others belong to the connection. */
const UNOFFERED_HEADER =
  /^(accept|content-type|authorization|host|content-length|accept-encoding|connection|transfer-encoding)$/i;

export interface Place {
  path: string;
  method: string;
  item: Node;
  operation: Node;
}

export interface Call {
  path: string;
  method: string;
  parameters: { declared: Node; value: unknown }[];
  body?: { mediaType: string; media: Node; value: unknown; files: string[] };
}

export const isJsonType = (mediaType: string): boolean => /[/+]json\b/.test(mediaType);

export function operationsOf(document: Node): Place[] {
  return Object.entries(nodeOf(document.paths)).flatMap(([path, item]) =>
    Object.entries(nodeOf(item))
      .filter(([method]) => METHODS.includes(method) && path.startsWith("/"))
      .map(([method, operation]) => ({ path, method, item: nodeOf(item), operation: nodeOf(operation) })),
  );
}

/** Values for an operation. Its body is narrowed to one media type, so that each kind gets its turn. */
export async function planCall(document: Node, place: Place, random: Random): Promise<Call> {
  const { path, method, item, operation } = place;
  const values = new Values(document, random);
  const declarations = [...nodesOf(item.parameters), ...nodesOf(operation.parameters)]
    .map((written) => follow(document, written))
    .map((declared) => [`${declared.in} ${declared.name}`, declared] as const);

  const query = path.replace(/#.*/, "").split("?")[1] ?? "";
  if (
    query.includes("{") ||
    declarations.some(([, { name }]) => new URLSearchParams(query).has(String(name)))
  ) {
    throw new NoArguments("a parameter written into the path's query");
  }

  const call: Call = { path, method, parameters: [] };
  for (const declared of new Map(declarations).values()) {
    const isHeader = declared.in === "header" || declared.in === "cookie";
    if (!declared.name) continue;
    if (declared.in === "header" && UNOFFERED_HEADER.test(String(declared.name))) continue;
    if (declared.in === "path" && !path.includes(`{${declared.name}}`)) continue;
    const isOptional = declared.in !== "path" && !declared.required;
    if (isOptional && (random.below(4) === 0 || call.parameters.length >= MOST_PARAMETERS)) continue;
    const schema = declared.schema ?? nodeOf(Object.values(nodeOf(declared.content))[0]).schema;
    call.parameters.push({ declared, value: await values.of(schema, isHeader) });
  }
  const filled = call.parameters.filter(({ declared }) => declared.in === "path").length;
  if (filled < new Set(path.match(/\{[^{}]*\}/g)).size) throw new NoArguments("an undeclared path parameter");

  const body = follow(document, operation.requestBody);
  const offers = Object.entries(nodeOf(body.content)).filter(([mediaType]) =>
    /^[^*]+\/(?!.*(\*|ndjson))/.test(mediaType),
  );
  if (Object.keys(nodeOf(body.content)).length === 0) return call;
  if (method === "get" || method === "head") return call;
  if (offers.length === 0) throw new NoArguments("a body of no one media type, or of JSON lines");
  const [mediaType, media] = random.pick(offers);
  operation.requestBody = { ...body, content: { [mediaType]: media } };
  call.body = await planBody(mediaType, nodeOf(media), values);
  return call;
}

async function planBody(mediaType: string, media: Node, values: Values): Promise<Call["body"]> {
  const shape = values.shape(media.schema);
  const isForm = /^(application\/x-www-form-urlencoded|multipart\/form-data)/.test(mediaType);
  if (!isForm && !isJsonType(mediaType)) {
    // Taken as text or as base64, these four letters and the bytes that they stand for are both easy to spot.
    if (shape.type === "string" && (shape.enum ?? shape.pattern ?? shape.minLength))
      throw new NoArguments("a constrained text");
    return { mediaType, media, value: "QUJD", files: [] };
  }
  if (isForm && !shape.properties) throw new NoArguments("a form without fields");
  const files = Object.entries(nodeOf(shape.properties))
    .filter(([, field]) =>
      [field, values.shape(field).items].some((part) => values.shape(part).format === "binary"),
    )
    .map(([name]) => name);
  const value = await values.of(media.schema ?? { type: "object" });
  return { mediaType, media, value, files: mediaType.startsWith("multipart") ? files : [] };
}

export function argumentsOf({ parameters, body }: Call): Node {
  const groups: Node = body ? { requestBody: body.value } : {};
  for (const { declared, value } of parameters) {
    const group = `${declared.in}Parameters`;
    groups[group] = { ...nodeOf(groups[group]), [String(declared.name)]: value };
  }
  return groups;
}
