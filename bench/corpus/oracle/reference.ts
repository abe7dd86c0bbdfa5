import { createRequire } from "node:module";
import { packageFolder } from "../../on-demand.ts";
import { isJsonType, type Call } from "./calls.ts";
import { follow, nodeOf, type Node } from "./document.ts";

interface Built {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: unknown;
}

const swaggerClient = createRequire(import.meta.url)(packageFolder("swagger-client")) as {
  buildRequest(options: Node): Built;
};

const asFile = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(asFile) : new File([Buffer.from(String(value), "base64")], "file");

/** The request that `swagger-client` makes of the same values. It is given no `$ref`, so it fetches nothing. */
export function referenceRequest(document: Node, call: Call, origin: string): Request {
  const { method, body } = call;
  // Documents tell operations of one path apart by a query or a fragment, which `swagger-client` cannot read.
  const [path = "", fixedQuery] = call.path.replace(/#.*/, "").split("?");
  const operation = {
    operationId: "call",
    parameters: call.parameters.map(({ declared }) => ({
      ...declared,
      schema: follow(document, declared.schema),
    })),
    requestBody: body && { content: { [body.mediaType]: body.media } },
  };
  const files = Object.entries(nodeOf(body?.value)).filter(([name]) => body?.files.includes(name));
  const built = swaggerClient.buildRequest({
    spec: {
      openapi: document.openapi,
      servers: [{ url: origin }],
      paths: { [path]: { [method]: operation } },
    },
    operationId: "call",
    parameters: Object.fromEntries(
      call.parameters.map(({ declared, value }) => [`${declared.in}.${declared.name}`, value]),
    ),
    requestContentType: body?.mediaType,
    requestBody:
      files.length > 0
        ? { ...nodeOf(body?.value), ...Object.fromEntries(files.map(([name, file]) => [name, asFile(file)])) }
        : body?.value,
  });

  const headers = new Headers(built.headers);
  if (built.body instanceof FormData) headers.delete("content-type");
  // Its callers write JSON themselves.
  const isJson = body && isJsonType(body.mediaType);
  const content = isJson ? JSON.stringify(body?.value) : (built.body as string | FormData | undefined);
  if (built.url.includes("{")) throw new Error("it left the path's template unfilled");
  const url = fixedQuery ? `${built.url}${built.url.includes("?") ? "&" : "?"}${fixedQuery}` : built.url;
  return new Request(url, { method: built.method.toUpperCase(), headers, body: content });
}
