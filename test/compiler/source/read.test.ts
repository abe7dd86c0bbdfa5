import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { Problems } from "../../../src/compiler/source/problems.ts";
import { parseSource, readSource } from "../../../src/compiler/source/read.ts";
import { folderWith } from "./files.ts";

function parse(text, file = "a.yaml") {
  const problems = new Problems();
  return { source: parseSource(file, text, problems), problems: problems.all };
}

function parseNatively(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

describe("values", () => {
  test.each([
    ["a BOM and CRLF in YAML", "\uFEFFa: 1\r\nb: |\r\n  x\r\n  y\r\n", { a: 1, b: "x\ny\n" }],
    ["a BOM and tabs in JSON", '\uFEFF{\r\n\t"a": 1\r\n}', { a: 1 }],
    ["YAML in flow style", "{a: [1, b]}", { a: [1, "b"] }],
    [
      "YAML 1.1's lookalikes",
      "on: [NO, yes, 2027-01-02, 12:30:45, 1_000]",
      { on: ["NO", "yes", "2027-01-02", "12:30:45", "1_000"] },
    ],
    ["anchors and merges", "a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}", { a: { x: 1, y: 1 }, b: { x: 1, y: 2 } }],
    [
      "a bracket under its key",
      "a:\n  b: [\n    1,\n  ]\n  c: |\n    }\n  d: {\n    e: ']'\n  }",
      { a: { b: [1], c: "}\n", d: { e: "]" } } },
    ],
    [
      "keys that look like other things",
      "1.10: a\n1.1: b\n007: c\n~: d\nTrue: e",
      { "1.10": "a", "1.1": "b", "007": "c", "~": "d", True: "e" },
    ],
    [
      "long integers in YAML",
      "[9007199254740991, 9007199254740993, -9007199254740993, 0xFFFFFFFFFFFFFFFF, a]",
      [9007199254740991, "9007199254740993", "-9007199254740993", "18446744073709551615", "a"],
    ],
    [
      "long integers in JSON",
      '[9007199254740993, "x 9007199254740993", 1e21, 0.12345678901234567]',
      ["9007199254740993", "x 9007199254740993", 1e21, 0.12345678901234566],
    ],
    ["numbers that JSON lacks", "a: [.inf, .nan, 1e999, 01234]", { a: [".inf", ".nan", "1e999", "01234"] }],
    ["markers around one document", "---\na: 1\n...\n---\n", { a: 1 }],
    [
      "a thousand uses of an anchor",
      `a: &a {x: 1}\nb:\n${"- <<: *a\n".repeat(1000)}`,
      { a: { x: 1 }, b: Array.from({ length: 1000 }, () => ({ x: 1 })) },
    ],
  ])("%s", (_, given, want) => {
    expect(parse(given).source.data).toEqual(want);
  });

  test("__proto__ is an ordinary key", () => {
    for (const text of ['{"__proto__": {"a": 1}}', "__proto__: {a: 1}"]) {
      expect(Object.entries(parse(text).source.data)).toEqual([["__proto__", { a: 1 }]]);
    }
  });

  test("any JSON value reads back from JSON and from YAML", async () => {
    const isExact = (value) => !/\d{16}|"<<"/.test(JSON.stringify(value));
    const readsBack = fc.property(fc.jsonValue().filter(isExact), (value) => {
      const want = JSON.parse(JSON.stringify({ value }));
      expect(parse(JSON.stringify(want), "a.json").source.data).toEqual(want);
      expect(parse(stringify(want)).source.data).toEqual(want);
    });
    await fc.assert(readsBack, { seed: 1, numRuns: 300 });
  });

  test("exactly the texts that JSON.parse refuses are refused", async () => {
    const piece = fc.constantFrom(..."[]{},: \n\\-.e01", '"a"', '"', "true", "\\u00");
    const agrees = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const text = `[${pieces.join("")}]`;
      expect(parse(text, "a.json").source?.data).toEqual(parseNatively(text));
    });
    await fc.assert(agrees, { seed: 1, numRuns: 2000 });
  });
});

describe("faults", () => {
  const laughs = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  const ladder = Array.from({ length: 300 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}]`);

  test.each([
    ["a trailing comma", "a.json", '{\n"a": 1,\n}', 2, "remove the comma"],
    ["a missing comma", "a.JSON", '{\n"a": 1\n"b": 2}', 3, 'expected "," or "}"'],
    ["a comment", "a.json", '{\n// x\n"a": 1}', 2, "JSON has no comments"],
    ["a comment at the top", "a.json", "// x\n{}", 1, "JSON has no comments"],
    ["a Markdown fence", "a.yaml", "```yaml\na: 1\n```", 1, "Markdown fence"],
    ["a no-break space", "a.yaml", "a:\u00a01\nb: 2", 2, "no-break spaces"],
    ["a missing value", "a.json", '{\n\n"a": ,"b": 1}', 3, "expected a value"],
    ["an open string", "a.json", '{\n"a": "x\n}', 2, "closing quote"],
    ["a bad escape", "a.json", '{\n"a": "\\d"}', 2, "escape"],
    ["a cut-off file", "a.json", '{\r\n"a": [1\r\n', 2, "the file ends"],
    ["a repeated JSON key", "a.json", '{"a": 1,\n"\\u0061": 2}', 2, '"a" appears twice'],
    ["a repeated YAML key", "a.yaml", "a: 1\nb: 2\n'a': 3", 3, '"a" appears twice'],
    ["bad indentation", "a.yaml", "a:\n  b: 1\n c: 2", 3, "indentation"],
    ["a tab", "a.yaml", "a:\n\tb: 1", 2, "tab"],
    ["an unquoted template", "a.yaml", "a: 1\nb: {{input.id}}", 2, "in quotes"],
    ["an unquoted template before text", "a.yaml", "a: 1\nb: {{env.URL}}/pets\nc: 1", 2, "in quotes"],
    ["an unquoted template in a list", "a.yaml", "a:\n  - {{ input.id }}", 2, "in quotes"],
    [
      "an unquoted template after text in braces",
      "a.yaml",
      "a: 1\nb: { c: Bearer {{secrets.KEY}} }",
      2,
      "in quotes",
    ],
    ["an unquoted glob", "a.yaml", "a: 1\nb: [*_pets]", 2, "in quotes"],
    ["an unquoted star", "a.yaml", "a: 1\nb: *", 2, "in quotes"],
    ["an unquoted colon", "a.yaml", "a: 1\nb: Note: this", 2, "in quotes"],
    ["nothing", "a.json", "", 1, "empty"],
    ["only a comment", "a.yaml", "# later\n", 1, "empty"],
    ["two documents", "a.yaml", "a: 1\n---\nb: 2", 3, "second YAML document"],
    ["a cyclic alias", "a.yaml", "a: &a\n  b: *a", 2, "inside its own anchor"],
    ["a cyclic alias behind a reused name", "a.yaml", "x: &a 1\na: &a\n  b: *a", 3, "inside its own anchor"],
    ["an alias explosion", "a.yaml", `a0: &a0 lol\n${laughs.join("\n")}`, 8, "50 MB"],
    ["deep JSON", "a.json", "[".repeat(100_000), 1, "256 levels"],
    ["deep YAML", "a.yaml", `a: ${"[".repeat(100_000)}`, 1, "256 levels"],
    ["depth built from aliases", "a.yaml", `a0: &a0 x\n${ladder.join("\n")}`, 258, "256 levels"],
  ])("%s", (_, file, text, line, cause) => {
    expect(parse(text, file)).toEqual({
      source: undefined,
      problems: [{ severity: "error", file, line, message: expect.stringContaining(cause) }],
    });
  });
});

describe("places", () => {
  const yaml =
    "# top\nbase: &base\n  v: 1.10\nlist:\n  - a\n  -\n    'it''s': 2.0\nempty:\nmerged:\n  <<: [*base]\nsame: *base\n200: !!float 3.0";
  const json = '\n{"base": {\n"v": 1.10},\n"list": [\n"a",\n{\n"it\\u0027s":\n 2.0}]}';

  test.each([
    [[], 2],
    [["base", "v"], 3],
    [["list", 0], 5],
    [["list", 1, "it's"], 7],
    [["list", 9, "missing"], 4],
  ])("%j is on line %i", (path, line) => {
    for (const text of [yaml, json, yaml.replaceAll("\n", "\r\n")]) {
      expect(parse(text).source.placeOf(path)).toEqual({ file: "a.yaml", line });
    }
  });

  test("an empty value and a numeric key have their own lines", () => {
    const { source } = parse(yaml);
    expect([source.placeOf(["empty"]).line, source.placeOf(["200"]).line]).toEqual([8, 12]);
  });

  test.each([
    [yaml, ["base", "v"], "1.10"],
    [yaml, ["merged", "v"], "1.10"],
    [yaml, ["same", "v"], "1.10"],
    [yaml, ["200"], "3.0"],
    [json, ["list", 1, "it's"], "2.0"],
    [json, ["list", 0], "a"],
    [json, ["list"], undefined],
    [json, ["constructor"], undefined],
  ])("a scalar keeps its spelling: %#", (text, path, want) => {
    expect(parse(text).source.textOf(path)).toBe(want);
  });
});

test.each([
  ["a: 1.5", true],
  ["a: -9007199254740993", true],
  ['{"a": 9007199254740993}', true],
  ["b: &b 9007199254740993\na: *b", true],
  ['{"a": "9007199254740993"}', false],
  ["a: '9007199254740993'", false],
  ["a: !!str 9007199254740993", false],
  ["a: |-\n  9007199254740993", false],
  ["a: 01234", false],
  ["b: 1", false],
])("whether a is a bare number in %j", (text, want) => {
  expect(parse(text).source.isBareNumber(["a"])).toBe(want);
});

describe("files", () => {
  const from = { file: "specs/shop.yaml", line: 7 };

  test("a file is named relative to the project", () => {
    const folder = folderWith({ "specs/..a.YML": "a: 1" });
    const source = readSource(folder, "./specs/x/../..a.YML", new Problems());
    expect(source).toMatchObject({ file: "specs/..a.YML", data: { a: 1 } });
  });

  test.each([
    ["gone.yaml", "does not exist"],
    ["../outside.yaml", "outside the project"],
    ["link.yaml", "outside the project"],
    ["folder", "not a file"],
    ["utf16.yaml", "Save it as UTF-8"],
    ["latin1.yaml", "Save it as UTF-8"],
    ["huge.json", "100 MB"],
  ])("%s is reported where it is named", (file, cause) => {
    const folder = folderWith({
      "../outside.yaml": "a: 1",
      "folder/a.yaml": "a: 1",
      "utf16.yaml": Buffer.from("\uFEFFa: 1", "utf16le"),
      "latin1.yaml": Buffer.from("a: café", "latin1"),
      "huge.json": "",
    });
    symlinkSync("../outside.yaml", join(folder, "link.yaml"));
    truncateSync(join(folder, "huge.json"), 100e6 + 1);
    const problems = new Problems();
    expect(readSource(folder, file, problems, from)).toBeUndefined();
    expect(problems.all).toEqual([{ severity: "error", ...from, message: expect.stringContaining(cause) }]);
  });
});
