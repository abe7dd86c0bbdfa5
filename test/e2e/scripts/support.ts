import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
const page = { name: "page", in: "query", schema: { type: "integer" } };
const responses = { 200: { description: "OK" } };
const schema = { type: "object", properties: { title: { type: "string" }, parent: { type: "integer" } } };
const requestBody = { content: { "application/json": { schema } } };

const PATHS = {
  "/items": {
    get: { operationId: "list_items", parameters: [page], responses },
    post: { operationId: "create_item", requestBody, responses },
  },
  "/items/{id}": {
    parameters: [id],
    get: { operationId: "get_item", responses },
    delete: { operationId: "delete_item", responses },
  },
  "/long": { get: { operationId: "get_long", responses } },
};

const JSON_TYPE = { "content-type": "application/json" };
export const LONG = `[{"id":9007199254740993,"rate":0.12345678901234567891},{"id":9007199254740992,"rate":0.000000000000000000}]`;

/** 25 items in pages of ten. Item 404 is missing, and a write of item 500 or of the title "500" breaks. */
export async function startItems() {
  let running = 0;
  const api = await startUpstream(async ({ method, path, query, body }) => {
    api.mostAtOnce = Math.max(api.mostAtOnce, ++running);
    await new Promise((resolve) => setTimeout(resolve, api.delayMs));
    running--;
    if (path === "/long") return { headers: JSON_TYPE, body: LONG };
    if (path === "/items/404") return { status: 404, json: { message: "No such item" } };
    if (method !== "GET" && `${path}${body}`.includes("500")) return { status: 500, json: {} };
    if (method === "POST") return { status: 201, json: { id: 77 } };
    if (method === "DELETE") return { status: 204, body: "" };
    if (path !== "/items")
      return { headers: JSON_TYPE, body: `{"id":${path.slice(7)},"title":"Item ${path.slice(7)}"}` };
    const number = Number(query.get("page") ?? 1);
    const json = Array.from({ length: number < 3 ? 10 : 5 }, (_, index) => ({ id: number * 10 - 9 + index }));
    return { json, headers: number < 3 ? { link: `<${api.url}/items?page=${number + 1}>; rel="next"` } : {} };
  });
  return Object.assign(api, {
    delayMs: 0,
    mostAtOnce: 0,
    writes: () =>
      api.requests.flatMap(({ method, path, body }) =>
        method === "GET" ? [] : `${method} ${path} ${body}`.trim(),
      ),
    reset: () => void Object.assign(api, { requests: [], delayMs: 0, mostAtOnce: 0 }),
    /** A project's files, with a server for each of `specs`. */
    files: (specs) => ({
      "specs/openapi/items.json": openapi(api.url, PATHS),
      ...Object.fromEntries(
        Object.entries(specs).map(([name, spec]) => [
          `specs/${name}.json`,
          { specVersion: 1, ...spec, api: { document: "openapi/items.json", ...spec.api } },
        ]),
      ),
    }),
  });
}

export const SEARCH = { listing: "search", api: { expose: "all" } };

export const valueOf = (result) => JSON.parse(result.content[0].text);
