// The Worker that the OAuth tests sign in at. Each file that imports this gets one of its own.
import { afterAll, onTestFinished } from "vitest";
import { bearer, keyEntry } from "../../support/identities.ts";
import { oauthSteps } from "../../support/oauth.ts";
import { callMessage, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

export const upstream = await startUpstream();
const tool = (name, method) => ({
  name,
  description: name,
  http: { method, url: `${upstream.url}/{{caller.name}}` },
});
const spec = {
  specVersion: 1,
  description: "Hidden words",
  tools: [tool("read", "GET"), tool("write", "POST")],
};
export const project = (settings = {}) => ({
  "specs/shop.json": spec,
  "specs/bank.json": spec,
  "postern.yaml": {
    keys: [
      keyEntry("reader", { readOnly: true }),
      keyEntry("leaver"),
      keyEntry("slow", { rateLimit: { perMinute: 2 } }),
      keyEntry("old", { expires: "2020-01-01" }),
      keyEntry("finance", { approver: true }),
    ],
    ...settings,
  },
});

export const postern = await startPostern(project());
afterAll(() => Promise.all([postern.close(), upstream.close()]));
export const steps = oauthSteps(postern.url);
export const clientId = await steps.newClient();

export async function startAnother(settings, options) {
  const another = await startPostern(project(settings), options);
  onTestFinished(() => another.close());
  return another;
}

export const statusAt = async (server, token, at = postern) =>
  (await at.post(server, callMessage("read"), bearer(token))).status;
export const errorOf = async (response) => [response.status, (await response.json()).error];
