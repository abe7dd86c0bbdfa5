import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answerNeeds } from "../../../src/discovery/search/answer.ts";
import { toolsLike } from "../../../src/discovery/search/guess.ts";
import { indexed, toolOf } from "../../compiler/search/indexed.ts";

const body = (properties) => ({
  type: "object",
  properties: { requestBody: { type: "object", properties } },
});

const shop = indexed([
  toolOf("POST /orders/{id}/notes/{note}/reactions", "Create a reaction to an order note"),
  toolOf("GET /orders/{id}/notes", "List order notes"),
  toolOf("GET /orders/{id}", "Get an order", { name: "showOne" }),
  toolOf("GET /orders", "List orders"),
  toolOf("POST /v1/orders", "Create an order", { description: "Deprecated. Use the newer form." }),
  toolOf("POST /orders", "Create an order"),
  toolOf("DELETE /orders/{id}", "Delete an order"),
  toolOf("PATCH /orders/{id}", "Update an order", {
    input: body({ speed: { enum: ["standard", "express"] } }),
  }),
  toolOf("POST /orders/{id}/pins", "Add a pin"),
  toolOf("DELETE /orders/{id}/pins", "Remove a pin"),
  toolOf("GET /orders/{id}/watchers"),
  toolOf("POST /customers/search", "Search customers"),
  toolOf("POST /customers", "Create a customer", {
    input: body({ tin: { description: "The fiscal code." } }),
  }),
  toolOf("GET /customers/{id}/giftcards"),
  toolOf("GET /gifts", "List gifts", { description: "Each gift comes with a card." }),
  toolOf("GET /boards", "All boards"),
  toolOf("GET /boards/{id}/lists", "All lists of a board"),
  toolOf("GET /return_merchandise_authorizations"),
  toolOf("POST /wallets", "Connect PayPal"),
  toolOf("GET /invoices", "List invoices"),
  toolOf("GET /me", "The current user"),
  toolOf("GET /a", "获取仓库列表"),
  toolOf("GET /b", "Список поставщиков"),
  toolOf("GET /c", "Télécharger le relevé"),
  toolOf("GET", "Today's figures", { name: "daily_digest", keywords: ["standup"] }),
]);

test.each([
  ["the basic operation, not deprecated", "create an order", "POST /orders"],
  ["the verb says the method", "erase an order", "DELETE /orders/{id}"],
  ["the verb comes last", "order delete", "DELETE /orders/{id}"],
  ["one", "show an order", "GET /orders/{id}"],
  ["many", "show orders", "GET /orders"],
  ["filler", "How do I please modify one of the orders?", "PATCH /orders/{id}"],
  ["a read by POST", "find customers", "POST /customers/search"],
  ["an enum value", "express order", "PATCH /orders/{id}"],
  ["an argument's description", "fiscal code", "POST /customers"],
  ["a synonym", "list bills", "GET /invoices"],
  ["a derived word", "who is watching", "GET /orders/{id}/watchers"],
  ["an undone verb", "unpin an order", "DELETE /orders/{id}/pins"],
  ["run-together words", "gift cards", "GET /customers/{id}/giftcards"],
  ["initials", "RMA", "GET /return_merchandise_authorizations"],
  ["a brand in lower case", "paypal", "POST /wallets"],
  ["a verb that is also a thing", "list boards", "GET /boards"],
  ["a thing that is also a verb", "get lists", "GET /boards/{id}/lists"],
  ["an idiom", "who am I?", "GET /me"],
  ["a tool's name", "showone", "GET /orders/{id}"],
  ["an operation", "get /orders/:orderId/notes", "GET /orders/{id}/notes"],
  ["Chinese", "仓库", "GET /a"],
  ["Russian", "поставщики", "GET /b"],
  ["accents", "releve", "GET /c"],
])("first hit: %s", async (_name, query, want) => {
  expect(shop.operationOf((await shop.search(query))[0])).toBe(want);
});

test("a hit says whether it reads or writes", async () => {
  expect(await shop.search("standup")).toStrictEqual([
    { name: "daily_digest", summary: "Today's figures", read: "{}" },
  ]);
  expect((await shop.search("delete an order"))[0].write).toBe("{}");
});

test("the tool that is named with the query's verb comes first, whatever its method", async () => {
  const { search } = indexed([
    toolOf("POST", "Create a ticket", { name: "create_ticket" }),
    toolOf("DELETE", "Ends a ticket", { name: "refund_ticket" }),
    toolOf("DELETE", "Ends a ticket", { name: "close_ticket" }),
  ]);
  expect((await search("refund the tickets"))[0].name).toBe("refund_ticket");
  expect((await search("close the tickets"))[0].name).toBe("close_ticket");
});

test.each([
  ["a clear best hit comes alone", "list invoices", 1],
  ["so does a tool's name", "showOne", 1],
  ["one word browses", "orders", 5],
  ["a word that the best hit lacks keeps the others", "list unpaid orders", 5],
])("%s", async (_name, query, count) => {
  expect(await shop.search(query)).toHaveLength(count);
});

test("a clear best hit has at most two runners-up, however close", async () => {
  const owners = ["team", "user", "store", "region", "partner"];
  const { search } = indexed(
    owners.map((owner) => toolOf(`GET /${owner}/invoices`, `List ${owner} invoices`)),
  );
  expect(await search("list invoices")).toHaveLength(3);
  expect(await search("invoices")).toHaveLength(5);
});

test.each([
  ["repoEditPullRequest", "Update a repository's pull request", undefined],
  ["getReactions", "Get a list of reactions", undefined],
  ["deleteLabels", "Delete all labels", "Delete all labels"],
  ["getLabel", "Create a label", "Create a label"],
])("beside %s, the summary %j is shown only if it says more", async (name, summary, want) => {
  expect((await indexed([toolOf("GET /a", summary, { name })]).search(name))[0].summary).toBe(want);
});

describe("at one URL", () => {
  const servers = {
    forge: indexed([
      toolOf("GET /version", "The version of Forge", { name: "getVersion" }),
      toolOf("GET /packages/files", "Get the files of a package in Forge", { name: "listPackageFiles" }),
      toolOf("PUT /contents/{path}", "Update a file in a repository", { name: "repoUpdateFile" }),
    ]),
    orders: indexed([
      toolOf("GET /customers", "List customers", { name: "list_customers" }),
      toolOf("GET /customers/{id}/orders", "List a customer's orders", { name: "list_customer_orders" }),
    ]),
  };
  const indexes = Object.entries(servers).map(([name, { read }]) => ({
    read,
    mayCall: () => true,
    prefix: `${name}/`,
  }));

  test.each([
    ["forge update file", "forge/repoUpdateFile"],
    ["save Forge's file", "forge/repoUpdateFile"],
    ["list the orders of a customer", "orders/list_customer_orders"],
    ["forge", "forge/getVersion"],
  ])("a server's name is a word of the need only if its tools are named for it: %s", async (query, want) => {
    expect((await answerNeeds([query], indexes)).hits[0].name).toBe(want);
  });

  test.each([
    ["forge/repoEditFile", "forge/repoUpdateFile"],
    ["repoUpdateFile", "forge/repoUpdateFile"],
    ["orders/getVersion", undefined],
    ["forge/getVersion", undefined],
  ])("the guess %s suggests %s", async (guess, want) => {
    expect((await toolsLike(guess, indexes))[0]?.name).toBe(want);
  });
});

test("a name that was shortened is found by its full spelling, and its neighbours are not offered", async () => {
  const { read } = indexed([
    toolOf("POST /files/{path}/checkpoints", "Create a checkpoint", {
      name: "post_files_by_path_checkpoints",
    }),
    toolOf("POST /files/{path}/checkpoints/{id}", "Restore a file", { name: "post_files_ec4e4f" }),
  ]);
  const hits = await toolsLike("post_files_by_path_checkpoints_by_id", [{ read, mayCall: () => true }]);
  expect(hits.map(({ name }) => name)).toEqual(["post_files_ec4e4f"]);
});

test('"all" asks for a list, though no plural comes last', async () => {
  const limits = indexed([
    toolOf("GET /limits/{id}", "Read Limit V2"),
    toolOf("POST /limits/filter", "Read All Limits V2"),
  ]);
  expect(limits.operationOf((await limits.search("read all limits v2"))[0])).toBe("POST /limits/filter");
});

test("each of several needs gets its best hit in turn, and no tool comes twice", async () => {
  const found = (await shop.search(["show an order", "list orders", "list bills"])).map(shop.operationOf);
  const best = ["GET /orders/{id}", "GET /orders", "GET /invoices"];
  expect(found.filter((operation) => best.includes(operation))).toEqual(best);
  expect(found).toEqual([...new Set(found)]);
});

test.each([
  ["which runs are there", "POST /runs/history"],
  ["stop the runs", "GET /runs/halt"],
])("ranking follows the hint, whatever the method: %s", async (query, want) => {
  const { search, operationOf } = indexed([
    toolOf("GET /runs/halt", "Runs", { readOnly: false }),
    toolOf("POST /runs/history", "Runs", { readOnly: true }),
  ]);
  expect(operationOf((await search(query))[0])).toBe(want);
});

test.each(["", "  ", "the of", "create a unicorn", "constructor __proto__"])(
  "nothing matches %j",
  async (query) => {
    expect(await shop.search(query)).toEqual([]);
  },
);

test("a server may have no tools", async () => {
  expect(await indexed([]).search("orders")).toEqual([]);
});

test("any text is a query, and no tool is found twice", async () => {
  const word = fc.constantFrom("showOne", "order", "un", "GET", "/orders", "stop");
  const query = fc.array(fc.oneof(word, fc.string({ unit: "binary" }))).map((words) => words.join(" "));
  const property = fc.asyncProperty(query, async (text) => {
    const names = (await shop.search(text)).map((hit) => hit.name);
    expect(names).toEqual([...new Set(names)].slice(0, 5));
  });
  await fc.assert(property, { seed: 1 });
});

describe("among thousands of tools", () => {
  const tools = Array.from({ length: 5000 }, (_, n) =>
    toolOf(`GET /t${n}/reports`, "List reports", { name: `t${n}` }),
  );
  const { search, reads } = indexed([
    ...tools,
    toolOf("POST /archive", "Archive", { description: "Old reports." }),
  ]);

  test("a key finds the few that it may call, however low they rank", async () => {
    const hits = await search("list reports", (name, readOnly) => name === "t4999" || !readOnly);
    expect(hits[0].name).toBe("t4999");
    expect(await search("list reports", (_name, readOnly) => !readOnly)).toMatchObject([
      { name: "POST_archive" },
    ]);
  });

  test("an exact name does not get round the key's rules", async () => {
    expect(await search("t7", (name) => name !== "t7")).toEqual([]);
  });

  test.each([
    ["a key that may call nothing", "list reports", () => false],
    ["a very long query", Array.from({ length: 100_000 }, (_, n) => `t${n}`).join(" "), () => true],
  ])("few records are read for %s", async (_name, query, mayCall) => {
    reads.length = 0;
    await search(query, mayCall);
    expect(reads.length).toBeLessThan(30);
  });
});
