import * as fc from "fast-check";
import { encode } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { pack, unpack } from "../../../src/discovery/search/format.ts";
import { SEARCH_TOOLS } from "../../../src/discovery/listing/search-tools.ts";
import { termOf, wordsOf } from "../../../src/discovery/search/words.ts";

test.each([
  ["listUserIDs", "list user ids"],
  ["APIKey S3Bucket OAuth 2FA IPv6", "api key s3 bucket oauth 2fa ipv6"],
  ["GET /line_items/{item-id}", "get line items item id"],
  ["Créer une facture", "creer une facture"],
  ["Список заказов", "список заказов"],
  ["订单列表 ID", "订单 单列 列表 id"],
])("the words of %s", (given, want) => {
  expect(wordsOf(given).join(" ")).toBe(want);
});

test.each([
  ["invoices", "invoice", true],
  ["statuses", "status", true],
  ["aliases", "alias", true],
  ["people", "person", true],
  ["paid", "pay", true],
  ["заказов", "заказы", true],
  ["customers", "custom", false],
  ["settings", "set", false],
  ["author", "authorize", false],
])("%s and %s are one term: %s", (one, other, want) => {
  expect(termOf(one) === termOf(other)).toBe(want);
});

test("packed numbers come back, and need no escaping", async () => {
  const property = fc.property(fc.array(fc.nat(2 ** 30)), (numbers) => {
    const packed = pack(numbers);
    expect([...unpack(packed)]).toEqual(numbers);
    expect(JSON.stringify(packed)).toBe(`"${packed}"`);
  });
  await fc.assert(property, { seed: 1 });
});

test("the four tools cost at most 500 tokens", () => {
  expect(encode(JSON.stringify({ tools: SEARCH_TOOLS })).length).toBeLessThanOrEqual(500);
});
