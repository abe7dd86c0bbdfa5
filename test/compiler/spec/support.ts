import { expect } from "vitest";
import { compile, openapi } from "../../support/project.ts";

const id = { name: "id", in: "path", required: true, schema: { type: "string" } };
export const document = openapi(
  "https://api.example.com",
  {
    "/things": {
      get: {
        operationId: "listThings",
        tags: ["things"],
        parameters: [{ name: "limit", in: "query", schema: { type: "integer", maximum: 20 } }],
      },
    },
    "/things/{id}": {
      parameters: [id],
      get: { operationId: "getThing" },
      put: {
        operationId: "putThing",
        requestBody: {
          content: {
            "application/json": { schema: { type: "object", properties: { id: { type: "string" } } } },
          },
        },
      },
    },
    "/owners/{ownerId}": { get: { operationId: "getOwner", parameters: [{ ...id, name: "ownerId" }] } },
  },
  { components: { securitySchemes: { Key: { type: "apiKey", in: "header", name: "X-Key" } } } },
);

export const problemsOf = async (spec, more = {}) =>
  (await compile({ "specs/a.yaml": `specVersion: 1\n${spec}`, "specs/openapi/a.json": document, ...more }))
    .problems.all;

export const api = (rest) => `api:\n  document: ./openapi/a.json\n${rest}`;
export const http = (fields, more = "") =>
  `tools:\n  - name: t\n    input: {type: object, properties: {id: {type: string}}}\n    http: ${fields}\n${more}`;
export const curated = (operation, more) =>
  api(`tools:\n  - name: t\n    operation: ${operation}\n    ${more}`);
export const input = (schema) =>
  `tools:\n  - name: t\n    http: {url: "https://a.example"}\n    input: ${schema}`;
export const URL_A = `{url: "https://a.example"}`;

export const errorsOf = async (spec) =>
  (await problemsOf(spec)).filter(({ severity }) => severity === "error");

export const errorAt = (line, cause) => ({
  severity: "error",
  file: "specs/a.yaml",
  line,
  message: expect.stringMatching(cause),
});
