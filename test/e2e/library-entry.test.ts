import { expect, test } from "vitest";
import { startPostern } from "../support/postern.ts";

const ENTRY = `
  import { createPostern } from "postern";
  import catalog from "./catalog.js";

  const postern = createPostern({ catalog, fetch: async (url) => Response.json({ url }) });
  export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
  export default { fetch: postern.fetch };`;

test("the package's export and the catalog module make a Worker", async ({ onTestFinished }) => {
  const tools = [{ name: "ping", description: "Ping.", http: { url: "https://api.invalid/ping" } }];
  const postern = await startPostern({ "specs/a.json": { specVersion: 1, tools } }, { entry: ENTRY });
  onTestFinished(() => postern.close());
  const client = await postern.connect("a");
  expect((await client.call("ping")).text).toBe(`{"url":"https://api.invalid/ping"}`);
});
