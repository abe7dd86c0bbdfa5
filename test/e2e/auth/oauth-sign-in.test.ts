import { describe, expect, test } from "vitest";
import { keyOf } from "../../support/identities.ts";
import { OWNER_KEY } from "../../support/postern.ts";
import { clientId, postern, statusAt, steps } from "./oauth-fixture.ts";

describe("the sign-in page", () => {
  const pageAt = async (path, client = clientId) => {
    const response = await fetch(steps.begin(client, path).url);
    return { response, html: (await response.text()).replace(/nonce="[^"]+"/g, "") };
  };

  test("shows the client, its redirect host and the server, and cannot be framed", async () => {
    const { response, html } = await pageAt("/shop/mcp");
    for (const text of ["Test app", "app.example", "<strong>shop</strong>"]) expect(html).toContain(text);
    expect(response.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "x-frame-options": "DENY",
      "cache-control": "no-store",
    });
  });

  test("is the same for a server that does not exist", async () => {
    expect((await pageAt("/absent/mcp")).html.replace("absent", "shop")).toBe(
      (await pageAt("/shop/mcp")).html,
    );
  });

  test("keeps a client's name as text", async () => {
    const { html } = await pageAt("/shop/mcp", await steps.newClient({ client_name: "<b>A</b>\u202e" }));
    expect(html).toContain("&lt;b&gt;A&lt;/b&gt;\\u202e");
  });

  test.each([
    ["an unknown client", { client_id: "nobody" }, "Invalid client_id"],
    ["an over-long client id", { client_id: "x".repeat(600) }, "too long"],
    ["another redirect", { redirect_uri: "https://other.example/" }, "Invalid redirect URI"],
    ["no PKCE", { code_challenge: null, code_challenge_method: null }, "PKCE"],
    ["plain PKCE", { code_challenge_method: "plain" }, "S256"],
    ["the implicit flow", { response_type: "token" }, "response_type"],
    ["another site's resource", { resource: "https://other.example/shop/mcp" }, "/&lt;server&gt;/mcp"],
    ["a resource that is no server's", { resource: `${postern.url}/admin/status` }, "/&lt;server&gt;/mcp"],
  ])("refuses %s, and redirects nowhere", async (_name, parameters, want) => {
    const attempt = steps.begin(clientId, "/shop/mcp", parameters);
    for (const response of [
      await fetch(attempt.url, { redirect: "manual" }),
      await steps.submit(attempt, { key: OWNER_KEY }),
    ]) {
      expect(response.status).toBe(400);
      expect(await response.text()).toContain(want);
    }
  });

  test("asks PKCE of a client with a secret too", async () => {
    const confidential = await steps.newClient({ token_endpoint_auth_method: "client_secret_post" });
    const { url } = steps.begin(confidential, "/shop/mcp", {
      code_challenge: null,
      code_challenge_method: null,
    });
    expect((await fetch(url)).status).toBe(400);
  });

  test.each([
    ["a wrong key", "/shop/mcp", keyOf("nobody"), "not valid"],
    ["an expired key", "/shop/mcp", keyOf("old"), "not valid"],
    ["an approver's key", "/shop/mcp", keyOf("finance"), "only approves"],
    ["a key for another server", "/bank/mcp", keyOf("reader"), "opens no server of this name"],
    ["a server that does not exist", "/absent/mcp", OWNER_KEY, "opens no server of this name"],
  ])("grants nothing for %s", async (_name, path, key, want) => {
    const response = await steps.submit(steps.begin(clientId, path), { key });
    const html = await response.text();
    expect(response.status).toBe(403);
    expect(html).toContain(want);
    expect(html).not.toContain(key);
  });

  test.each([{ origin: "https://other.example" }, { origin: "null" }, { "sec-fetch-site": "same-site" }])(
    "refuses a form posted with %o",
    async (headers) => {
      expect(
        (await steps.submit(steps.begin(clientId, "/shop/mcp"), { key: OWNER_KEY }, headers)).status,
      ).toBe(403);
    },
  );

  test("tells the client of a cancel", async () => {
    const response = await steps.submit(steps.begin(clientId, "/shop/mcp"), {
      decision: "deny",
      key: OWNER_KEY,
    });
    const { searchParams } = new URL(response.headers.get("location"));
    expect(Object.fromEntries(searchParams)).toEqual({
      error: "access_denied",
      state: "state-1",
      iss: postern.url,
    });
  });

  test("asks for the server where an older client names none", async () => {
    const attempt = steps.begin(clientId, "", { resource: null });
    expect(await (await fetch(attempt.url)).text()).toContain(`name="server"`);
    const response = await steps.exchange(
      attempt,
      await steps.code(attempt, { key: OWNER_KEY, server: "bank" }),
    );
    const { access_token } = await response.json();
    expect([await statusAt("bank", access_token), await statusAt("shop", access_token)]).toEqual([200, 401]);
  });

  test("returns to a desktop app's own scheme", async () => {
    const redirect_uri = "editor://publisher.app/callback";
    const attempt = steps.begin(await steps.newClient({ redirect_uris: [redirect_uri] }), "/shop/mcp", {
      redirect_uri,
    });
    expect(await (await fetch(attempt.url)).text()).toContain(`<strong>${redirect_uri}</strong>`);
    expect((await steps.submit(attempt, { key: OWNER_KEY })).headers.get("location")).toContain(
      `${redirect_uri}?code=`,
    );
  });
});
