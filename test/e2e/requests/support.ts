import { afterAll, beforeAll, expect } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const info = { title: "Test API", version: "1" };

export const openApi = (version, paths, rest = {}) => ({ openapi: version, info, paths, ...rest });
export const swagger = (paths, rest = {}) => ({ swagger: "2.0", info, paths, ...rest });

/** One Worker for a test file, with a server for each document, all in front of one recording upstream. */
export function serveDocuments(documents) {
  let upstream, postern;
  const clients = {};

  beforeAll(async () => {
    upstream = await startUpstream();
    const files = {};
    for (const [name, document] of Object.entries(documents)) {
      const api = { document: `openapi/${name}.json`, baseUrl: upstream.url, expose: "all" };
      files[`specs/${name}.json`] = { specVersion: 1, listing: "full", api };
      files[`specs/${api.document}`] = document;
    }
    postern = await startPostern(files);
    for (const name in documents) clients[name] = await postern.connect(name);
  });
  afterAll(() => Promise.all([postern?.close(), upstream?.close()]));

  async function call(server, tool, input) {
    const result = await clients[server].call(tool, input);
    return { result, requests: upstream.requests.splice(0) };
  }

  return {
    /** The one request that a successful call makes. */
    async sent(server, tool, input) {
      const { result, requests } = await call(server, tool, input);
      expect(result.text).toBe('{"ok":true}');
      expect(requests).toHaveLength(1);
      return requests[0];
    },
    /** The error of a call that makes no request. */
    async refusal(server, tool, input) {
      const { result, requests } = await call(server, tool, input);
      expect([result.isError, requests]).toEqual([true, []]);
      return result.text;
    },
  };
}

/** The fields of a form-encoded or multipart body. A file is `{type, base64}`. */
export async function formOf({ headers, bytes }) {
  const form = await new Response(bytes, { headers: { "content-type": headers["content-type"] } }).formData();
  const read = async (part) =>
    typeof part === "string"
      ? part
      : { type: part.type, base64: Buffer.from(await part.bytes()).toString("base64") };
  return Promise.all([...form].map(async ([name, part]) => [name, await read(part)]));
}
