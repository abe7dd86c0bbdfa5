import { listIn, objectIn } from "../../formats/json/objects.ts";
import type { ResponseOutline } from "./api.ts";
import type { Context } from "./context.ts";
import { type Fields, textIn, textsIn } from "./fields.ts";

const MAX_DEPTH = 3;
const MAX_SCHEMAS = 300;

/** The outer members of an operation's successful response: as much as paging needs. */
export function outlineResponse(operation: Fields, { references }: Context): ResponseOutline {
  const outline: ResponseOutline = { lists: [], scalars: [], headers: [] };
  const visited = new Set<string>();
  let budget = MAX_SCHEMAS;

  function visit(written: unknown, path: string[]): void {
    if (budget-- <= 0) return;
    const schema = references.peekAtEnd(written);
    const parts = [schema.allOf, schema.anyOf, schema.oneOf].flatMap(listIn);
    const members = Object.entries(objectIn(schema.properties));
    const types = textsIn(schema.type);
    const isScalar = parts.length + members.length === 0 && !types.includes("null");
    const found =
      types.includes("array") || schema.items ? outline.lists : isScalar ? outline.scalars : undefined;
    if (found && !visited.has(path.join("\n"))) found.push(path);
    if (found) return void visited.add(path.join("\n"));
    for (const part of parts) visit(part, path);
    if (path.length < MAX_DEPTH) for (const [key, member] of members) pending.push([member, [...path, key]]);
  }

  // Breadth first, so that the budget runs out on the inner members.
  const pending: [schema: unknown, path: string[]][] = [];
  const responses = objectIn(operation.responses);
  const status = Object.keys(responses).find((code) => code.startsWith("2")) ?? "default";
  const response = references.peekAtEnd(responses[status]);
  const content = Object.entries(objectIn(response.content));
  const schema =
    response.schema ?? objectIn((content.find(([type]) => type.includes("json")) ?? content[0])?.[1]).schema;
  outline.headers = Object.keys(objectIn(response.headers)).map((name) => name.toLowerCase());
  if (schema) pending.push([schema, []]);
  for (const [member, path] of pending) visit(member, path);

  const pageable = objectIn(operation["x-ms-pageable"]);
  if (operation["x-ms-pageable"]) {
    const nextLink = pageable.nextLinkName === undefined ? "nextLink" : textIn(pageable.nextLinkName);
    outline.pageable = { records: textIn(pageable.itemName) ?? "value", nextLink };
  }
  return outline;
}
