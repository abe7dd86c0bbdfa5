import { expect, onTestFinished, test } from "vitest";
import { callMessage, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

// A warm-up that fails is logged as a fault, and the Worker serves all the same. So only the log shows it.
test.each(["full", "search"])(
  "with a %s listing, the warm-up succeeds and leaves no trace",
  async (listing) => {
    const upstream = await startUpstream();
    const tools = [{ name: "list_items", description: "Lists a user's items.", http: { url: upstream.url } }];
    const postern = await startPostern({ "specs/api.json": { specVersion: 1, listing, tools } });
    onTestFinished(() => Promise.all([postern.close(), upstream.close()]));

    // Log lines arrive in order, so whatever start-up wrote comes before this call's line.
    await postern.post("api", callMessage("none"));
    await expect.poll(() => postern.logs.join()).toContain('"outcome":"unknown_tool"');
    expect(postern.logs).toEqual([expect.stringContaining('"outcome":"unknown_tool"')]);
    expect(upstream.requests).toEqual([]);
  },
);
