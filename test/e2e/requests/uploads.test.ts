import { describe, expect, test } from "vitest";
import { object } from "../../compiler/schema/normalised.ts";
import { openApi, serveDocuments } from "./support.ts";

const binary = { type: "string", format: "binary" };
const text = { type: "string" };
const PNG = btoa("\x89PNG\r\n\x1a\n");
const taking = (operationId, content) => [
  `/${operationId}`,
  { post: { operationId, requestBody: { content } } },
];
const form = (properties) => ({ "multipart/form-data": { schema: object(properties) } });

const { sent, refusal } = serveDocuments({
  a: openApi(
    "3.1.0",
    Object.fromEntries([
      taking("part", form({ file: binary })),
      taking(
        "docx",
        form({
          file: {
            ...text,
            contentMediaType: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
          },
        }),
      ),
      taking("image", { "image/jpeg": {}, "image/png": {} }),
      taking("raw", { "application/octet-stream": {} }),
      taking("either", {
        ...form({ file: binary, logo: binary, note: text }),
        "application/json": { schema: object({ url: text, logo: text }) },
      }),
    ]),
  ),
});

async function partOf(tool, requestBody) {
  const { headers, bytes } = await sent("a", tool, { requestBody });
  const [[, file]] = await new Response(bytes, {
    headers: { "content-type": headers["content-type"] },
  }).formData();
  return [file.name, file.type, Buffer.from(await file.bytes())];
}

describe("a file in a form", () => {
  const png = Buffer.from(PNG, "base64");
  test.each([
    [{ filename: "größe.csv", text: "é,b\r\n" }, ["größe.csv", "text/csv", Buffer.from("é,b\r\n")]],
    [{ filename: "empty", text: "" }, ["empty", "text/plain", Buffer.from("")]],
    [{ filename: "a.jpg", base64: PNG }, ["a.jpg", "image/png", png]],
    [{ filename: 'a".bin', base64: PNG, contentType: "x/y" }, ['a".bin', "x/y", png]],
    [PNG, ["file", "application/octet-stream", png]],
  ])("%j", async (file, part) => {
    expect(await partOf("part", { file })).toEqual(part);
  });

  test("a docx is bytes, though its type holds the letters xml", async () => {
    expect(await partOf("docx", { file: PNG })).toEqual(["file", expect.stringContaining("openxml"), png]);
  });

  test.each([
    [{ filename: "a" }, 'either "text" or "base64"'],
    [{ text: "a", base64: "YQ==" }, 'either "text" or "base64"'],
    [{ text: "a", filename: "a\r\nb" }, '"filename"'],
    [{ text: "a", filename: "../a" }, '"filename"'],
    [{ text: "a", contentType: "a/b\r\nX: y" }, '"contentType"'],
    [{ txt: "a" }, "txt"],
    ["plain words!", '{"text":'],
  ])("%j is refused", async (file, words) => {
    expect(await refusal("a", "part", { requestBody: { file } })).toContain(words);
  });
});

test.each([
  ["image", PNG, "image/png"],
  ["image", "AAAA", "image/jpeg"],
  ["raw", { text: "a" }, "application/octet-stream"],
  ["raw", { text: "a", contentType: "text/csv" }, "text/csv"],
  ["either", { url: "u", logo: "https://a.example/l.png" }, "application/json"],
  ["either", { logo: { base64: PNG } }, "multipart/form-data"],
  ["either", { file: PNG, note: "n" }, "multipart/form-data"],
])("%s sends %j as %s", async (tool, requestBody, type) => {
  expect((await sent("a", tool, { requestBody })).headers["content-type"].split(";")[0]).toBe(type);
});

test("a type that the operation does not take is refused", async () => {
  const requestBody = { text: "a", contentType: "text/html" };
  expect(await refusal("a", "image", { requestBody })).toContain("image/jpeg or image/png");
});
