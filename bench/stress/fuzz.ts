import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { compileProject } from "../../src/compiler/project.ts";
import { parseExact } from "../../src/formats/json/exact.ts";
import { measureJson } from "../../src/formats/json/measure.ts";
import { pickFields } from "../../src/mcp/render/fields.ts";
import { inProject } from "../harness/project.ts";
import type { Trial } from "./rig.ts";

const SEED = 20270102;
const RUNS = { quick: 60, full: 3000 };

/** Mostly the grammar's own pieces, since random letters seldom get past a parser's first step. */
const textOf = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof(
        { weight: 9, arbitrary: fc.constantFrom(...pieces, "__proto__", "constructor") },
        fc.string({ unit: "binary", maxLength: 2 }),
      ),
      { maxLength: 12 },
    )
    .map((parts) => parts.join(""));

const template = textOf(
  "{{",
  "}}",
  "\\{{",
  "{{input.id}}",
  "input.",
  "secrets.",
  "env.",
  "caller.vars.",
  "request.headers.",
  "id",
  ".",
  " ",
  "/",
  "?",
  "#",
  "%",
  "\n",
);
const glob = textOf("*", "**", "/", "pets", "{id}", "GET ", "(", "[", "\\", ".", "$");
const selector = textOf(
  "a",
  ".",
  "[",
  "]",
  "[?",
  "{",
  "}",
  ":",
  "*",
  "|",
  "&",
  "`",
  "'",
  '"',
  "(",
  ")",
  "length",
  "let $",
  "@",
  ",",
  "1",
);
const fieldPath = textOf("a", "id", ".", "body.", "header.", "query.", "[", "]", "0", "");

const DOCUMENT = {
  openapi: "3.1.0",
  info: { title: "Pets", version: "1" },
  servers: [{ url: "https://api.example" }],
  paths: {
    "/pets/{id}": {
      post: {
        operationId: "pets",
        parameters: [{ name: "id", in: "path", required: true, schema: { type: "string" } }],
        requestBody: {
          content: { "application/json": { schema: { properties: { a: { type: "string" } } } } },
        },
      },
    },
  },
};
const api = { document: "./openapi/pets.json" };
const written = (http: object, output = {}) => ({
  tools: [
    {
      name: "a",
      description: "A tool.",
      input: { type: "object", properties: { id: { type: "string" } } },
      http: { url: "https://api.example", ...http },
      output,
    },
  ],
});

const SPECS: fc.Arbitrary<object>[] = [
  template.map((text) => written({ url: `https://api.example/${text}` })),
  template.map((text) => written({ url: `https://${text}` })),
  template.map((text) =>
    written(
      { method: "POST", query: { q: text }, headers: { A: text }, body: [text] },
      { onStatus: { 404: text } },
    ),
  ),
  selector.map((select) => written({}, { select })),
  glob.map((text) => ({
    api: { ...api, expose: [{ paths: [text] }, { operations: [text] }, { methods: [text] }] },
  })),
  glob.map((operation) => ({ api, tools: [{ name: "a", operation }] })),
  fc.tuple(fieldPath, fieldPath).map(([path, name]) => ({
    api,
    tools: [{ name: "a", operation: "pets", arguments: { [path]: { name } }, only: [name] }],
  })),
];

const depthOf = (value: unknown): number =>
  typeof value === "object" && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

/** Templates, selectors, globs and field paths either compile or are reported. Nothing throws or hangs. */
export const trial: Trial = async (size) => {
  const options = { seed: SEED, numRuns: RUNS[size] };
  let compiled = 0;
  await inProject({ "specs/openapi/pets.json": DOCUMENT }, async (dir) => {
    const compiles = async (spec: object) => {
      writeFileSync(join(dir, "specs/a.json"), JSON.stringify({ specVersion: 1, ...spec }));
      const { servers, problems } = await compileProject(dir);
      if (problems.errorCount === 0) compiled++;
      assert.ok(problems.errorCount > 0 || servers.length === 1);
      for (const { file, line, message } of problems.all) assert.ok(file && line >= 1 && message);
    };
    for (const specs of SPECS) await fc.assert(fc.asyncProperty(specs, compiles), options);
  });

  const readsJson = async (text: string, paths: string[]) => {
    const value: unknown = JSON.parse(text);
    assert.equal(measureJson(text).depth, depthOf(value));
    assert.deepEqual(JSON.parse(JSON.stringify(parseExact(text))), value);
    assert.ok(JSON.stringify(pickFields(value, paths)).length <= text.length);
  };
  await fc.assert(fc.asyncProperty(fc.json(), fc.array(fieldPath), readsJson), options);
  return `${(SPECS.length + 1) * options.numRuns} inputs from seed ${SEED}; ${compiled} of the specs compiled`;
};
