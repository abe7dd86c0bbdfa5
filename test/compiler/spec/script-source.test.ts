import { expect, test } from "vitest";
import { api, errorAt, problemsOf } from "./support.ts";

const tool = (style, ...lines) =>
  api(
    `tools:\n  - name: t\n    uses: listThings\n    script: ${style}\n${lines.map((line) => `      ${line}\n`).join("")}`,
  );
const COMMENTED = [
  "if (input.none) return 0; // nothing to count",
  `return (await all("listThings", {})).length;`,
];

test.each([
  ["a comment", tool("|", ...COMMENTED)],
  ["a comment, with Windows line ends", tool("|", ...COMMENTED).replaceAll("\n", "\r\n")],
  ["a comment, in quotes", tool(JSON.stringify(`// the "count"\nreturn 1`))],
  ["folded lines with no comment", tool(">", `const url = "https://a.example";`, "return url;")],
  ["a return inside a block", tool("|", "try { return 1 } finally {}")],
])("a script with %s builds", async (_, spec) => {
  expect(await problemsOf(spec)).toEqual([]);
});

test.each([">", ">-", ""])("a comment that swallows the next line under %j is an error", async (style) => {
  expect(await problemsOf(tool(style, ...COMMENTED))).toEqual([errorAt(7, /Write "script: \|"/)]);
});

test.each([
  ["a function that nothing calls", ["async function main() { return 1 }"], "has no return"],
  ["an arrow function", ["async () => { return 1 }"], "has no return"],
  ["a file's name", ["total.js"], "has no return"],
  ["a Markdown fence", ["```js", "return 1", "```"], "has no return"],
  ["a template", [`return "{{input.id}}"`], "{{input.id}} is not filled in"],
])("%s gets a warning", async (_, lines, says) => {
  expect(await problemsOf(tool("|", ...lines))).toMatchObject([
    { severity: "warning", line: 7, message: expect.stringContaining(says) },
  ]);
});
