import { afterAll, expect, test } from "vitest";
import { startShop } from "../../../examples/shop/api.ts";
import { blocksIn, repoFile } from "../../support/examples.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";
import { valueOf } from "./support.ts";

const SHOP_API_KEY = "shop-key-for-tests";
const shop = await startShop({ apiKey: SHOP_API_KEY });
const moved = (spec) => spec.replaceAll("127.0.0.1:8788", new URL(shop.url).host);
const postern = await startPostern(
  {
    "specs/shop.yaml": `${moved(repoFile("examples/shop/specs/shop.yaml"))}\nscripts: true`,
    "specs/openapi/shop.json": repoFile("examples/shop/specs/openapi/shop.json"),
    "specs/manual.yaml": moved(blocksIn("docs/scripts.md", "yaml")[0]),
    "specs/basket.yaml": moved(repoFile("examples/basket/specs/basket.yaml")),
  },
  { vars: { SHOP_API_KEY } },
);
afterAll(() => Promise.all([postern.close(), shop.close()]));

const call = async (server, name, input) => valueOf(await (await postern.connect(server)).call(name, input));
const priceOf = async (productId) => (await call("shop", "get_product", { productId })).priceCents;

test("the manual's script counts over every page", async () => {
  const prices = await Promise.all(Array.from({ length: 12 }, (_, index) => priceOf(`p-${101 + index}`)));
  const [code] = blocksIn("docs/scripts.md", "js");
  expect(await call("shop", "run_read_script", { code })).toBe(prices.filter((price) => price > 1000).length);
});

test("the manual's script tool, and the example's, price a basket", async () => {
  const totalCents = (await priceOf("p-101")) + (await priceOf("p-102"));
  expect(await call("manual", "price_basket", { productIds: ["p-101", "p-102"] })).toBe(totalCents);
  expect(await call("basket", "price_basket", { productIds: ["p-101", "p-999", "p-102"] })).toEqual({
    totalCents,
    unknown: ["p-999"],
  });
});

test("the console has a form for a script", async () => {
  const response = await fetch(`${postern.url}/console/view?server=shop&tool=run_write_script`, {
    headers: { authorization: `Bearer ${OWNER_KEY}` },
  });
  expect(await response.text()).toMatch(/Run a script[^]*<textarea id="field-code"/);
});
