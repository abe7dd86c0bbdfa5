import { afterAll, describe, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { blocksIn } from "../../support/examples.ts";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

describe("the worked examples, over the parts of their documents that they use", async () => {
  const upstream = await startUpstream(({ path }) => ({
    json: {
      "/repos/a/b/issues": [
        { number: 1, title: "Bug", state: "open", user: { login: "someone" }, body: "Long." },
      ],
      "/repos/a/b/releases/latest": { tag_name: "v1", body: "Long." },
      "/v1/charges/ch_1": {
        amount: 900,
        amount_refunded: 0,
        currency: "usd",
        receipt_email: "a@example.com",
      },
      "/v1/refunds": { id: "re_1", status: "succeeded", amount: 500 },
    }[path],
  }));
  const specOn = (page, host) =>
    blocksIn(page, "yaml")[0]
      .replace(`https://${host}`, upstream.url)
      .replace(`[${host}]`, `["${upstream.host}"]`);
  const string = { type: "string" };
  const parameters = (place, ...names) =>
    names.map((name) => ({ name, in: place, required: place === "path", schema: string }));
  const repo = parameters("path", "owner", "repo");
  const refund = {
    schema: {
      type: "object",
      properties: {
        amount: { type: "integer" },
        charge: string,
        metadata: { type: "object" },
        reason: string,
        reverse_transfer: { type: "boolean" },
      },
    },
    encoding: { metadata: { style: "deepObject", explode: true } },
  };

  const postern = await startPostern(
    {
      "specs/github.yaml": specOn("docs/examples/github.md", "api.github.com"),
      "specs/openapi/github.json": openapi("https://api.github.com", {
        "/repos/{owner}/{repo}/issues": {
          get: {
            operationId: "issues/list-for-repo",
            parameters: [...repo, ...parameters("query", "state", "labels", "page", "per_page", "sort")],
          },
          post: { operationId: "issues/create", parameters: repo },
        },
        "/repos/{owner}/{repo}/releases/latest": {
          get: { operationId: "repos/get-latest-release", parameters: repo },
        },
      }),
      "specs/stripe.yaml": specOn("docs/examples/stripe.md", "api.stripe.com"),
      "specs/openapi/stripe.json": openapi(
        "https://api.stripe.com/",
        {
          "/v1/refunds": {
            post: { requestBody: { content: { "application/x-www-form-urlencoded": refund } } },
          },
          "/v1/charges/{charge}": { get: { parameters: parameters("path", "charge") } },
        },
        {
          security: [{ basicAuth: [] }, { bearerAuth: [] }],
          components: {
            securitySchemes: {
              basicAuth: { type: "http", scheme: "basic" },
              bearerAuth: { type: "http", scheme: "bearer" },
            },
          },
        },
      ),
    },
    { vars: { GITHUB_TOKEN: "github-token", STRIPE_KEY: "stripe-key" } },
  );
  afterAll(() => Promise.all([postern.close(), upstream.close()]));

  test("GitHub gives one curated tool, search over the reads, and no write", async () => {
    const client = await postern.connect("github");
    const pathParameters = { owner: "a", repo: "b" };
    expect(await client.list()).toHaveLength(7);
    expect((await client.call("list_issues", pathParameters)).content[0].text).toBe(
      '[{"number":1,"title":"Bug","state":"open","author":"someone"}]',
    );
    expect(upstream.requests.at(-1)).toMatchObject({
      url: "/repos/a/b/issues?per_page=20",
      headers: { authorization: "Bearer github-token" },
    });

    const [{ name }] = JSON.parse(
      (await client.call("search_tools", { query: "get the latest release" })).text,
    ).tools;
    expect(name).toBe("repos_get-latest-release");
    expect(
      (await client.call("call_read_tool", { name, arguments: { pathParameters }, fields: ["tag_name"] }))
        .text,
    ).toBe('{"tag_name":"v1"}');
    expect(
      (await client.call("call_write_tool", { name: "issues_create", arguments: { pathParameters } })).text,
    ).toMatch(/Unknown tool/);
  });

  test("a Stripe refund is capped, previewed, and sent as a form with its key", async () => {
    const client = await postern.connect("stripe");
    const input = { charge: "ch_1", amount: 500, idempotencyKey: "k1" };
    expect((await client.call("refund_charge", { ...input, amount: 10_001 })).text).toContain(
      "at most 10000",
    );
    expect((await client.call("refund_charge", { ...input, amount: undefined })).text).toContain(
      "amount is required",
    );

    const preview = await client.call("refund_charge", input);
    expect(preview.text).toContain('{"amount":900,"refunded":0,"currency":"usd"}');
    expect((await client.call("refund_charge", { ...input, confirmation: tokenIn(preview) })).text).toBe(
      '{"id":"re_1","status":"succeeded","amount":500}',
    );
    expect(upstream.requests.at(-1)).toMatchObject({
      body: "amount=500&charge=ch_1&metadata%5Brefunded_by%5D=owner",
      headers: { "idempotency-key": "k1", authorization: "Bearer stripe-key" },
    });
  });
});
