// Writes schemas/, which editors use to complete and check spec files, postern.yaml and tests.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { settingsFormat } from "../src/compiler/settings/format.ts";
import { specFormat } from "../src/compiler/spec/file/format.ts";
import { testFileFormat } from "../src/compiler/tests/format.ts";

/** Draft 7 is the latest that every YAML editor knows. */
const schemaOf = (format: z.ZodType): string =>
  `${JSON.stringify(z.toJSONSchema(format, { io: "input", target: "draft-07" }), null, 2)}\n`;

export const schemas = {
  "spec.schema.json": schemaOf(specFormat),
  "postern.schema.json": schemaOf(settingsFormat),
  "test.schema.json": schemaOf(testFileFormat),
};

if (import.meta.main) {
  for (const [name, text] of Object.entries(schemas))
    writeFileSync(new URL(`../schemas/${name}`, import.meta.url), text);
}
