import { expect } from "vitest";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";

const ENTRY = `
import { createPostern } from "./src/index.ts";
import { admit } from "./src/auth/admit.ts";
import { Catalog } from "./src/runtime/core/catalog.ts";
import { invoke } from "./src/runtime/invoke.ts";
import { allRecords } from "./src/runtime/paging/all-records.ts";
import source from "./catalog.js";

export const { Confirmation, Limiter, SseRunner, SseSession } = createPostern({ catalog: source });
const catalog = new Catalog(source);
export default {
  async fetch(request, env, ctx) {
    const { server, tool, input, page, all } = await request.json();
    const worker = { catalog, env, request, basePath: "", hooks: {}, onEvent() {} };
    const context = await admit({ ...worker, fetch: (url, init) => fetch(url, init), waitUntil: (work) => ctx.waitUntil(work) }, server);
    const invokePage = (options) => invoke(context, tool, input, options);
    const outcome = all
      ? await allRecords(invokePage).then((value) => ({ ok: true, value }), (error) => error)
      : await invokePage({ page });
    return Response.json(outcome.ok ? { value: outcome.value, ...outcome.paging } : { error: outcome.message });
  },
};`;

export const recordsUpTo = (count) => Array.from({ length: count }, (_, index) => ({ id: index + 1 }));

export const query = (name, schema = { type: "integer" }) => ({ name, in: "query", schema });
export const TEXT = { type: "string" };

/** A Worker that gives what `invoke` and `allRecords` do, before any of it is worded for a model. */
export async function startPaging(files, vars = {}) {
  const postern = await startPostern(files, { entry: ENTRY, vars });
  async function ask(body, key = OWNER_KEY) {
    const init = { method: "POST", headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) };
    return (await fetch(postern.url, init)).json();
  }
  const call = (server, tool, input = {}, page = undefined, key = undefined) =>
    ask({ server, tool, input, page }, key);
  return {
    call,
    close: () => postern.close(),
    all: (server, tool, input = {}) => ask({ server, tool, input, all: true }),
    /** Follows `next` until it stops. */
    async follow(server, tool, input = {}) {
      const [records, tokens] = [[], []];
      for (;;) {
        const {
          value,
          error,
          recordsPath,
          next,
          isUncertain = false,
        } = await call(server, tool, input, tokens.at(-1));
        expect(error).toBeUndefined();
        if (recordsPath) records.push(...recordsPath.reduce((holder, key) => holder[key], value));
        if (!next) return { records, isUncertain, tokens };
        expect(tokens.push(next)).toBeLessThan(100);
      }
    },
  };
}
