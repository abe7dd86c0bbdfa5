import { objectIn } from "../../formats/json/objects.ts";
import type { Operation, OperationBody } from "./api.ts";
import { type Context, UnusableOperation } from "./context.ts";
import { type Fields, flagIn, textIn, textsIn } from "./fields.ts";
import { withHints } from "./hints.ts";
import { partialOf } from "./merge-patch.ts";
import { reusesResource } from "./partial-update.ts";
import { declaredParameters, readParameter, requiredAccept } from "./parameter.ts";
import type { FoundOperation } from "./path-item.ts";
import { readPathTemplate } from "./path-template.ts";
import { readRequestBody } from "./request-body.ts";
import { readResponses } from "./responses.ts";
import { declaredResult } from "./result.ts";
import { outlineResponse } from "./response-outline.ts";
import { readSecurityRequirements } from "./security.ts";
import { serverUrlOf, splitServerUrl } from "./server.ts";
import { isBodyParameter, swaggerRequestBody, swaggerServerUrl } from "./swagger.ts";

/** The methods that workerd's `fetch` knows. */
const SENDABLE = new Set(
  "GET HEAD POST PUT DELETE PATCH OPTIONS TRACE QUERY PURGE BAN COPY LOCK UNLOCK MKCOL MOVE PROPFIND PROPPATCH SEARCH ACL REPORT MKACTIVITY CHECKOUT MERGE MSEARCH NOTIFY SUBSCRIBE UNSUBSCRIBE".split(
    " ",
  ),
);
/** `fetch` refuses a body with these. */
const BODILESS = new Set(["GET", "HEAD"]);

export function readOperation(found: FoundOperation, toolName: string, context: Context): Operation {
  const { located, pathItem, inheritedServerUrl, ...identity } = found;
  const { method, path } = identity;
  if (!SENDABLE.has(method)) throw new UnusableOperation(`A Worker cannot send the method ${method}.`);

  const operation = context.references.follow(located.value);
  const declared = declaredParameters(pathItem, operation, context).map((parameter) =>
    // As in HTML, the fields of a form that is sent by GET go into the query.
    parameter.in === "formdata" && BODILESS.has(method) ? { ...parameter, in: "query" } : parameter,
  );
  context.expansion.add(declared);
  const parameters = declared.flatMap((parameter) =>
    isBodyParameter(parameter) ? [] : (readParameter(parameter, context) ?? []),
  );

  const body = bodyOf(method, operation, declared, context);
  if (method === "PATCH" && body && reusesResource(operation, pathItem, path, context))
    body.schema = partialOf(body.schema, context.schemas.definitions);
  const accept = requiredAccept(declared, context);
  const naming = {
    ...identity,
    summary: textIn(operation.summary ?? (operation.description ? undefined : pathItem.summary)),
    description: textIn(operation.description ?? pathItem.description),
  };
  return {
    ...withHints(naming, operation["x-mcp-annotations"]),
    toolName,
    deprecated: flagIn(operation.deprecated) === true,
    ...splitServerUrl(
      context.version === "2.0"
        ? swaggerServerUrl(context.root, operation)
        : serverUrlOf(located, inheritedServerUrl),
    ),
    ...readPathTemplate(path, parameters),
    body,
    ...readResponses(operation, context),
    ...(accept && { accept }),
    security: readSecurityRequirements(operation.security ?? context.root.security),
    result: () => declaredResult(operation, context),
    outlineResponse: () => outlineResponse(operation, context),
    place: () => located.source.placeOf(located.path),
  };
}

function bodyOf(
  method: string,
  operation: Fields,
  parameters: Fields[],
  context: Context,
): OperationBody | undefined {
  const consumes = textsIn(operation.consumes ?? context.root.consumes);
  const body = context.references.follow(operation.requestBody ?? swaggerRequestBody(parameters, consumes));
  context.expansion.add([body]);
  if (!BODILESS.has(method)) return readRequestBody(body, context);

  if (Object.values(objectIn(body.content)).every(admitsNothing)) return undefined;
  const cause = `a Worker cannot send a body with ${method}`;
  if (flagIn(body.required)) throw new UnusableOperation(`It requires a request body, and ${cause}.`);
  context.warn(`The optional request body is left out: ${cause}.`);
  return undefined;
}

/** Some generators give every GET a body that can only be an empty object. */
function admitsNothing(media: unknown): boolean {
  const { properties, additionalProperties } = objectIn(objectIn(media).schema);
  return additionalProperties === false && Object.keys(objectIn(properties)).length === 0;
}
