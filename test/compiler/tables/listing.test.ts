import { expect, test } from "vitest";
import { listAll } from "../../../src/compiler/tables/listing.ts";
import { countTokens } from "../../../src/compiler/tables/tokens.ts";

const description = `Lists every last widget. ${"More words. ".repeat(100)}`.trim();

function descriptions(toolCount) {
  const tool = { name: "t", description, annotations: {}, output: {}, input: { type: "object" } };
  const tools = Array.from({ length: toolCount }, (_, index) => ({ tool, chosen: index === 0 }));
  return listAll({ tools, definitions: new Map() }).map((listed) => listed.description);
}

test("a small listing keeps its prose", () => {
  expect(descriptions(2)).toEqual([description, description]);
});

test("a large listing shortens all but the operator's own tools", () => {
  expect(descriptions(500)).toEqual([description, ...Array(499).fill("Lists every last widget.")]);
});

test("text that looks like a special token is counted as text", async () => {
  expect(await countTokens("hello world")).toBe(2);
  expect(await countTokens("<|endoftext|>")).toBeGreaterThan(1);
});
