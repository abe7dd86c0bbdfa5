import { describe, expect, onTestFinished, test } from "vitest";
import { bearer, keyOf } from "../../support/identities.ts";
import { oauthSteps, obtainToken } from "../../support/oauth.ts";
import { OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { writeProject } from "../../support/project.ts";
import { clientId, errorOf, postern, project, statusAt, steps, upstream } from "./oauth-fixture.ts";

describe("a grant", () => {
  test("is its key: same name, same rules", async () => {
    const client = await postern.connect("shop", {
      key: await obtainToken(`${postern.url}/shop/mcp`, ` ${keyOf("reader")}\n`),
    });
    expect((await client.list()).map(({ name }) => name)).toEqual(["read"]);
    await client.call("read");
    expect(upstream.requests.at(-1).path).toBe("/reader");
  });

  test("shares its key's limits", async () => {
    const { access_token } = await steps.signIn("/shop/mcp", keyOf("slow"), clientId);
    const results = [];
    for (const key of [keyOf("slow"), access_token, access_token])
      results.push((await (await postern.connect("shop", { key })).call("read")).isError);
    expect(results).toEqual([false, false, true]);
  });

  test("opens one server, also when its token is rewritten or refreshed for another", async () => {
    const tokens = await steps.signIn("/shop/mcp?unknown=1", OWNER_KEY, clientId);
    expect(await statusAt("shop", tokens.access_token)).toBe(200);
    expect(await statusAt("bank", tokens.access_token)).toBe(401);
    expect(await statusAt("bank", tokens.access_token.replace("shop", "bank"))).toBe(401);
    expect(await statusAt("shop", tokens.refresh_token)).toBe(401);
    expect(await errorOf(await steps.refresh(tokens, { resource: `${postern.url}/bank/mcp` }))).toEqual([
      400,
      "invalid_target",
    ]);
  });

  test("is refreshed, and signs nobody else out", async () => {
    const first = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    expect(await statusAt("shop", (await (await steps.refresh(first)).json()).access_token)).toBe(200);
  });

  test("needs the verifier, and ends when its code is used twice", async () => {
    const attempt = steps.begin(clientId, "/shop/mcp");
    const code = await steps.code(attempt, { key: OWNER_KEY });
    expect(await errorOf(await steps.exchange(attempt, code, { code_verifier: "x".repeat(43) }))).toEqual([
      400,
      "invalid_grant",
    ]);
    const { access_token } = await (await steps.exchange(attempt, code)).json();
    expect(await statusAt("shop", access_token)).toBe(200);
    expect(await errorOf(await steps.exchange(attempt, code))).toEqual([400, "invalid_grant"]);
    expect(await statusAt("shop", access_token)).toBe(401);
  });

  test("ends when its client revokes it", async () => {
    const { access_token, refresh_token } = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    expect(await statusAt("shop", access_token)).toBe(200);
    await steps.token({ client_id: clientId, token: refresh_token });
    expect(await statusAt("shop", access_token)).toBe(401);
  });

  test("ends when its key is revoked", async () => {
    const tokens = await steps.signIn("/shop/mcp", keyOf("leaver"), clientId);
    expect(await statusAt("shop", tokens.access_token)).toBe(200);
    await fetch(`${postern.url}/admin/keys/${sha256(keyOf("leaver"))}/revoke`, {
      method: "POST",
      headers: bearer(OWNER_KEY),
    });
    expect(await statusAt("shop", tokens.access_token)).toBe(401);
    expect(await errorOf(await steps.refresh(tokens))).toEqual([400, "invalid_grant"]);
  });

  test("outlives a deploy, but not a new owner key or OAuth being switched off", async () => {
    const state = writeProject({});
    onTestFinished(state.remove);
    const origin = "https://one.example";
    const deployed = async (settings, vars, work) => {
      const each = await startPostern(project(settings), {
        stateDir: state.dir,
        vars: { POSTERN_LOCAL: "", ...vars },
      });
      return work(each.miniflare.dispatchFetch).finally(each.close);
    };
    const tokens = await deployed({}, {}, async (send) => [
      await oauthSteps(origin, send).signIn("/shop/mcp", OWNER_KEY),
      await oauthSteps(origin, send).signIn("/shop/mcp", keyOf("reader")),
    ]);
    const areAdmitted = (send) =>
      Promise.all(
        tokens.map(
          async ({ access_token }) =>
            (await send(`${origin}/shop/mcp`, { headers: bearer(access_token) })).status !== 401,
        ),
      );
    expect(await deployed({}, { POSTERN_KEY: `${OWNER_KEY}-new` }, areAdmitted)).toEqual([false, true]);
    expect(await deployed({ oauth: false }, {}, areAdmitted)).toEqual([false, false]);
  });

  test("leaves no key, hash or token in KV or the log", async () => {
    const { access_token, refresh_token } = await steps.signIn("/shop/mcp", OWNER_KEY, clientId);
    const kv = await postern.miniflare.getKVNamespace("OAUTH_KV");
    const rows = await Promise.all(
      (await kv.list()).keys.map(async ({ name }) => name + (await kv.get(name))),
    );
    expect(rows.join()).toContain(clientId);
    for (const secret of [OWNER_KEY, sha256(OWNER_KEY), access_token, refresh_token])
      expect([...rows, ...postern.logs].join()).not.toContain(secret);
  });

  test.each([
    ["no code", { code: "" }, 400, "invalid_request"],
    ["a made-up code", { code: "a:b:c" }, 400, "invalid_grant"],
    ["an over-long code", { code: `${"é".repeat(300)}:b:c` }, 400, "invalid_request"],
    ["a huge body", { code: "x", padding: "x".repeat(40_000) }, 413, "invalid_request"],
    ["another grant type", { grant_type: "client_credentials" }, 400, "unsupported_grant_type"],
  ])("is not given for %s", async (_name, fields, ...want) => {
    expect(
      await errorOf(await steps.token({ grant_type: "authorization_code", client_id: clientId, ...fields })),
    ).toEqual(want);
  });
});
