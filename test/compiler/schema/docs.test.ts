import { expect, test } from "vitest";
import { parse } from "yaml";
import { blocksIn } from "../../support/examples.ts";
import { compile, openapi } from "../../support/project.ts";

test("the example in docs/schemas.md is listed as the page says", async () => {
  const [written] = blocksIn("docs/schemas.md", "yaml");
  const [listed] = blocksIn("docs/schemas.md", "json");
  const requestBody = { content: { "application/json": { schema: parse(written) } } };
  const document = openapi(
    "https://api.example.com",
    { "/pets": { post: { requestBody } } },
    { openapi: "3.0.3" },
  );
  const { servers } = await compile({ "specs/pets.json": document });
  expect(servers[0].listed[0].inputSchema.properties.requestBody).toEqual(JSON.parse(listed));
});
