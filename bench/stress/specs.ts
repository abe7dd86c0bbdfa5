import assert from "node:assert/strict";
import { buildProject } from "../../src/compiler/build.ts";
import { inProject, type ProjectFiles } from "../harness/project.ts";
import type { Trial } from "./rig.ts";

const QUICK_MS = { full: 10_000, quick: 60_000 };

const times = <T>(count: number, item: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => item(index));
const TOOL = { name: "a", description: "A tool.", http: { url: "https://api.example/a" } };
const specWith = (tool: object) => ({ "specs/a.json": { specVersion: 1, tools: [{ ...TOOL, ...tool }] } });

const documentWith = (schemas: object, path = "/a") => ({
  openapi: "3.1.0",
  info: { title: "A", version: "1" },
  servers: [{ url: "https://api.example" }],
  paths: { [path]: { post: { requestBody: { content: { "application/json": { schema: ref(0) } } } } } },
  components: { schemas },
});
const ref = (index: number) => ({ $ref: `#/components/schemas/s${index}` });
const schemasOf = (count: number, schema: (index: number) => object) =>
  Object.fromEntries(
    times(count + 1, (index) => [`s${index}`, index < count ? schema(index) : { type: "object" }]),
  );
const exposing = (expose: object) => ({
  "specs/a.json": { specVersion: 1, api: { document: "./openapi/a.json", expose } },
  "specs/openapi/a.json": documentWith({ s0: {} }, `/${"a".repeat(60)}`),
});

/** Without a pattern, a file may also be served. */
const SPECS: Record<string, [files: () => ProjectFiles, refusal?: RegExp]> = {
  "over the size limit": [() => ({ "specs/a.yaml": "#".repeat(105_000_000) }), /MB/],
  "nested JSON": [
    () => ({ "specs/a.json": '{"a":'.repeat(200_000) + "1" + "}".repeat(200_000) }),
    /nest|deep/,
  ],
  "nested YAML": [() => ({ "specs/a.yaml": `a: ${"[".repeat(200_000)}` }), /nest|deep/],
  "nested YAML lists": [() => ({ "specs/a.yaml": "- ".repeat(200_000) }), /nest|deep/],
  "aliases of aliases": [
    () => ({
      "specs/a.yaml": `a0: &a0 laugh\n${times(30, (n) => `a${n + 1}: &a${n + 1} [${times(9, () => `*a${n}`)}]`).join("\n")}`,
    }),
    /alias/i,
  ],
  "an alias inside itself": [() => ({ "specs/a.yaml": "a: &a [*a]" }), /./],
  "cut short": [() => ({ "specs/a.json": JSON.stringify(documentWith({})).slice(0, -9) }), /./],
  "not text": [
    () => ({ "specs/a.yaml": times(100_000, (n) => String.fromCharCode((n * 7) % 256)).join("") }),
    /./,
  ],
  "many unknown keys": [() => specWith(Object.fromEntries(times(20_000, (n) => [`key${n}`, 1]))), /key0/],
  "many open braces": [
    () => specWith({ http: { url: `https://api.example/${"{{".repeat(200_000)}` } }),
    /not closed/,
  ],
  "a nested selector": [() => specWith({ output: { select: `${"(".repeat(100_000)}a` } }), /select|JMESPath/],
  "a glob that backtracks": [() => exposing({ operations: [`${"*a".repeat(20)}b`] }), /matches none/],
  "a path glob that backtracks": [() => exposing({ paths: [`/${"**a*a".repeat(10)}b`] }), /matches none/],
  "a long chain of references": [
    () => ({ "specs/a.json": documentWith(schemasOf(20_000, (n) => ref(n + 1))) }),
  ],
  "a long chain of fields": [
    () => ({ "specs/a.json": documentWith(schemasOf(20_000, (n) => ({ properties: { a: ref(n + 1) } }))) }),
  ],
  "references that double": [
    () => ({
      "specs/a.json": documentWith(
        schemasOf(60, (n) => ({
          allOf: [ref(n + 1), ref(n + 1)],
          properties: { a: ref(n + 1), b: ref(n + 1) },
        })),
      ),
    }),
  ],
};

/** Each bad file gets a problem that names it, or is served, and neither takes long. */
export const trial: Trial = async (size) => {
  let slowest = { name: "", ms: 0 };
  const specs = Object.entries(SPECS).slice(size === "quick" ? 1 : 0);
  for (const [name, [filesOf, refusal]] of specs) {
    await inProject(filesOf(), async (dir) => {
      const startedAt = performance.now();
      const { files, problems } = await buildProject(dir);
      const ms = Math.round(performance.now() - startedAt);
      if (ms > slowest.ms) slowest = { name, ms };
      const said = problems.all.map(({ message }) => message).join("\n");
      assert.ok(
        refusal ? !files && refusal.test(said) : files || said,
        `A spec (${name}) gave: ${said.slice(0, 300)}`,
      );
      assert.ok(ms < QUICK_MS[size], `A spec (${name}) took ${ms} ms.`);
    });
  }
  return `${specs.length} files; the slowest (${slowest.name}) took ${slowest.ms} ms`;
};
