import { expect, onTestFinished, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { SEARCH, startItems } from "./support.ts";

/** A user's own Worker, whose third request fails as the 51st does on the free plan. */
const entry = `
  import { createPostern } from "postern";
  import catalog from "./catalog.js";
  let sent = 0;
  const limited = (url, init) => (++sent > 2 ? Promise.reject(new Error("Too many subrequests.")) : fetch(url, init));
  const postern = createPostern({ catalog, fetch: limited });
  export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
  export default { fetch: postern.fetch };
`;

test("a write that Cloudflare does not allow is reported as not sent", async () => {
  const api = await startItems();
  const postern = await startPostern(api.files({ items: SEARCH }), { entry });
  onTestFinished(() => Promise.all([postern.close(), api.close()]));
  const code = `for (const id of [1, 2, 3, 4]) await call("delete_item", {id})`;
  const { text } = await (await postern.connect("items")).call("run_write_script", { code });
  expect(text).toMatch(/50 on its free plan[^]*2 writes made[^]*1 write not sent/);
  expect(api.writes()).toEqual(["DELETE /items/1", "DELETE /items/2"]);
}, 60_000);
