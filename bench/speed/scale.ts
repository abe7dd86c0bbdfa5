import assert from "node:assert/strict";
import { inWorker, once, over } from "./in-worker.ts";
import { manyServersProject, pagesProject } from "./projects.ts";
import { calling, type Exchange, listing, packPostern, succeeded } from "./sides.ts";
import type { Case } from "./warm.ts";

/** Reads the second part of a page. `more` is stateless, so one value serves every turn. */
function following(page: string): Exchange {
  let more: string | undefined;
  return async (ask) => {
    const read = async (input: object) =>
      succeeded(await ask("tools/call", { name: "whole", arguments: input }));
    more ??= /^more: (.+)/m.exec(await read({ page }))?.[1];
    assert.ok(more);
    assert.match(await read({ page, more }), /^(?!.*"Rex 0").*"Rex \d+"/s);
  };
}

/** Features at their usual size, and at ten times that. */
export function scaleCases(apiUrl: string): Case[] {
  const pages = once(() => packPostern(pagesProject(apiUrl)));
  const parts = Object.entries({ "100 KB": "medium", "1 MB": "large" }).flatMap(([size, page]) => [
    inWorker(`first part of ${size}`, pages, calling("whole", { page }, /\nmore: /), over("2026")),
    inWorker(`next part of ${size}`, pages, following(page), over("2026")),
  ]);

  const exchanges = {
    list: listing(4),
    search: calling("search_tools", { query: "find a pet by id" }, /\/getPetById/),
    call: calling("call_read_tool", { name: "api/getPetById", arguments: { petId: 7 } }, /"Rex 7"/),
  };
  const oneUrl = [5, 50].flatMap((count) => {
    const servers = once(() => packPostern(manyServersProject(apiUrl, count)));
    return Object.entries(exchanges).map(([name, exchange]) =>
      inWorker(`${name} at /mcp, ${count} servers`, servers, exchange, over("2026", "/mcp")),
    );
  });
  return [...parts, ...oneUrl];
}
