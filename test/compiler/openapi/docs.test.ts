import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadFiles } from "./support.ts";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");

test("the manual's overlay corrects Petstore", async () => {
  const files = {
    "specs/api.yaml": read("node_modules/@readme/oas-examples/3.0/yaml/petstore.yaml"),
    "overlay.yaml": /```yaml\n(overlay:.*?)```/s.exec(read("docs/openapi.md"))[1],
  };
  const { api, problems } = await loadFiles(files, ["overlay.yaml"]);
  const names = api.operations.map(({ toolName }) => toolName);
  expect(problems).toEqual([]);
  expect(names).toContain("find_pets");
  expect(names).not.toContain("deletePet");
});
