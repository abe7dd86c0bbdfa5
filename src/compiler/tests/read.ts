import { parseExact } from "../../formats/json/exact.ts";
import { isJsonNumber } from "../../formats/json/numbers.ts";
import { isObject } from "../../formats/json/objects.ts";
import { readAs } from "../source/config-schema.ts";
import type { Problems } from "../source/problems.ts";
import { SourceNode } from "../source/source-node.ts";
import type { Source } from "../source/source.ts";
import { serverNameOf } from "../source/spec-files.ts";
import { testFileFormat, type WrittenTest } from "./format.ts";
import type { CannedResponse, ExpectedContent, Expectation, TestCase } from "./test-case.ts";

export const TESTS_FOLDER = "tests";

/** YAML files at any depth. Dot files, such as editors' backups, are skipped. */
export const isTestFile = (file: string): boolean => /\.ya?ml$/i.test(file) && !/(?:^|\/)\./.test(file);

/** A file's tests, or none if it has a problem. */
export function testsIn(source: Source, problems: Problems): TestCase[] {
  const root = new SourceNode(source, problems);
  const file = readAs(testFileFormat, root);
  return (file?.tests ?? []).map((written, index) => {
    const node = root.at("tests", index);
    return {
      ...node.place,
      name: written.name,
      server: written.server ?? file?.server ?? serverNameOf(source.file),
      tool: written.tool,
      input: (exactValue(node.at("arguments")) ?? {}) as TestCase["input"],
      as: written.as,
      headers: headersAt(node.at("headers")),
      env: { ...textsByName(root.at("env")), ...textsByName(node.at("env")) },
      confirm: written.confirm ?? false,
      responses: (written.responses ?? []).map((each, at) => responseOf(each, node.at("responses", at))),
      expect: expectationOf(written.expect, node.at("expect")),
    };
  });
}

function responseOf(
  written: NonNullable<WrittenTest["responses"]>[number],
  node: SourceNode,
): CannedResponse {
  const { json, text, base64 } = written;
  const [type, body] =
    json !== undefined
      ? ["application/json", JSON.stringify(exactValue(node.at("json")))]
      : base64 !== undefined
        ? ["application/octet-stream", Buffer.from(base64, "base64")]
        : [text && "text/plain; charset=utf-8", text || undefined];
  const headers = { ...(type && { "content-type": type }), ...headersAt(node.at("headers")) };
  return { for: written.for, status: written.status, headers, body };
}

function expectationOf(written: WrittenTest["expect"], node: SourceNode): Expectation {
  const requests = (written.requests === "none" ? [] : written.requests)?.map((request, index) => {
    const at = node.at("requests", index);
    const headers = Object.entries(request.headers ?? {}).map(([name, value]) => [
      name.toLowerCase(),
      value === null ? null : at.at("headers", name).text,
    ]);
    return {
      ...contentAt(at),
      method: request.method?.toUpperCase(),
      url: request.url,
      headers: Object.fromEntries(headers),
    };
  });
  return { ...contentAt(node), requests, anyOrder: written.anyOrder ?? false, error: written.error ?? false };
}

const contentAt = (node: SourceNode): ExpectedContent => ({
  json: exactValue(node.at("json")),
  text: node.at("text").value as string | undefined,
  contains: node.at("contains").texts,
  excludes: node.at("excludes").texts,
});

const textsByName = (node: SourceNode): Record<string, string> =>
  Object.fromEntries(Object.keys(node.value ?? {}).map((name) => [name, node.at(name).text]));

const headersAt = (node: SourceNode): Record<string, string> =>
  Object.fromEntries(Object.entries(textsByName(node)).map(([name, value]) => [name.toLowerCase(), value]));

/** The value, with each number as it was written. */
function exactValue(node: SourceNode): unknown {
  const { value, source, path } = node;
  if (Array.isArray(value)) return value.map((_, index) => exactValue(node.at(index)));
  if (isObject(value))
    return Object.fromEntries(Object.keys(value).map((key) => [key, exactValue(node.at(key))]));
  return source.isBareNumber(path) && isJsonNumber(node.text) ? parseExact(node.text) : value;
}
