import { z } from "zod";
import { isHeaderName } from "../../formats/http/headers.ts";
import { listOf, scalar, section } from "../source/config-schema.ts";

/** The files of `tests/`. */

const text = z.string().min(1);
const headerName = z.string().refine(isHeaderName, "is not a header's name");
const headerValue = z.union([
  z.string().regex(/^[\t -~\x80-\xff]*$/, "must be one line of Latin-1"),
  z.number(),
  z.boolean(),
]);
const headers = z.record(headerName, headerValue).optional();
const texts = listOf(z.union([text, z.number()])).refine((list) => list.length > 0, "must not be empty");
const url = z
  .string()
  .refine(
    (written) => written.startsWith("/") || (/^https?:/.test(written) && URL.canParse(written)),
    "must be a whole URL, or start with a slash",
  );

const response = section({
  for: url.optional().describe("Answers only a request for this URL."),
  status: z.int().min(200).max(599).default(200),
  headers,
  json: z.unknown().optional(),
  text: z.string().optional(),
  base64: z.base64().optional(),
})
  .refine(
    ({ json, text, base64 }) => [json, text, base64].filter((body) => body !== undefined).length <= 1,
    "takes only one of json, text and base64",
  )
  .refine(
    ({ status, json, text, base64 }) =>
      ![204, 205, 304].includes(status) || [json, text, base64].every((body) => body === undefined),
    "has a status that allows no body",
  );

const content = {
  json: z.unknown().optional().describe("The whole value. Keys may come in any order."),
  text: z.string().optional().describe("The whole text."),
  contains: texts.optional(),
  excludes: texts.optional(),
};

const request = section({
  method: text.optional(),
  url: url.optional().describe("Whole, or from its first slash. The query's names may come in any order."),
  headers: z
    .record(headerName, scalar.nullable())
    .optional()
    .describe("Others may be sent too. null means absent."),
  ...content,
});

const expectation = section({
  requests: z
    .union([z.literal("none"), z.array(request)])
    .optional()
    .describe("Every request that must be sent, or none."),
  anyOrder: z.boolean().optional().describe("For a script that sends its requests at once."),
  error: z
    .union([z.boolean(), z.literal("unknown_tool")])
    .optional()
    .describe("The result must be an error; or the tool must not exist for this caller."),
  ...content,
}).refine(
  (written) => Object.keys(written).some((key) => key !== "anyOrder"),
  "expects nothing. Give requests, error, json, text, contains or excludes",
);

const env = z.record(text, scalar).optional().describe("Worker variables. Secrets get stand-ins.");

const test = section({
  name: text,
  server: text.optional(),
  tool: text,
  arguments: z.record(z.string(), z.unknown()).optional(),
  as: text.optional().describe("A key in postern.yaml. The owner by default."),
  headers: headers.describe("Sent with the MCP request."),
  env,
  confirm: z.boolean().optional().describe("The call must ask for confirmation, and is given it."),
  responses: z.array(response).optional().describe("What the API answers, in order."),
  expect: expectation,
});

export const testFileFormat = section({
  server: text.optional().describe("For every test. The file's name by default."),
  env,
  shared: z.unknown().optional().describe("A place for YAML anchors."),
  tests: z.array(test).min(1),
});

export type WrittenTest = z.output<typeof test>;
export type WrittenFile = z.input<typeof testFileFormat>;
