import { expect, onTestFinished, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { bundleProbe } from "./probe.ts";

const tool = { name: "list_items", description: "Lists items.", http: { url: "http://127.0.0.1:1/items" } };

/** Runs the warm-up at start-up, under workerd's restrictions, and answers with how it ended. */
const PROBE = `
  import { serve } from "./app.ts";
  import { warmUp } from "./mcp/warm-up/warm-up.ts";
  import { stubCatalog } from "./mcp/warm-up/stub-catalog.ts";
  let ending = "unfinished";
  warmUp(stubCatalog(), serve).then((events) => (ending = events), (error) => (ending = error.stack));
  export default { fetch: () => Response.json(ending) };
`;

async function start(spec, options = {}) {
  const postern = await startPostern(
    { "specs/api.json": { specVersion: 1, tools: [tool], ...spec } },
    options,
  );
  onTestFinished(() => postern.close());
  return postern;
}

test("before the first request, the warm-up has made a whole call in each revision, and a search", async () => {
  const { url } = await start({}, { wrapper: await bundleProbe(PROBE) });
  const read = { event: "call", tool: "list_items", outcome: "ok", status: 200 };
  const search = { event: "call", tool: "search_tools", outcome: "ok" };
  expect(await (await fetch(url)).json()).toMatchObject([read, read, search]);
});

test("the built Worker warms up on its own catalog, and logs nothing of it", async () => {
  const postern = await start({ listing: "search" });
  await (await postern.connect("api")).call("search_tools", { query: "items" });
  await expect.poll(() => postern.logs.map((line) => JSON.parse(line))).toMatchObject([{ caller: "owner" }]);
});
