import { expect, test } from "vitest";
import { field, outcomeOf, press, see, useConsole } from "./support.ts";

const { upstream, signIn } = await useConsole();

const CREATE = "server=desk&tool=create_ticket";

test("sends each kind of field, digit for digit", async () => {
  const page = await signIn(CREATE);
  upstream.answer = () => ({
    headers: { "content-type": "application/json" },
    body: '{"id":9223372036854775807,"price":1.10}',
  });
  await field(page, "title").fill("007");
  await field(page, "account").fill("9007199254740993");
  await field(page, "price").fill("0.12345678901234567891");
  await field(page, "urgent").selectOption("false");
  await field(page, "level").selectOption("2");
  await field(page, "labels").fill("a, b\n1\n");
  await field(page, "lines").fill('[{"n": null}]');
  await field(page, "scan").setInputFiles({
    name: "a",
    mimeType: "image/png",
    buffer: Buffer.from([0, 255]),
  });

  expect(await outcomeOf(page)).toContain('"id": 9223372036854775807,\n  "price": 1.10');
  const [{ body }] = upstream.requests;
  expect(body).toContain('"account":9007199254740993,"price":0.12345678901234567891');
  expect(JSON.parse(body)).toEqual({
    title: "007",
    options: {},
    account: expect.any(Number),
    price: expect.any(Number),
    urgent: false,
    level: 2,
    labels: ["a, b", "1"],
    lines: [{ n: null }],
    scan: "AP8=",
  });
});

test("bad input is named and kept, and sends nothing", async () => {
  const page = await signIn(CREATE);
  await field(page, "title").fill("Hello");
  await field(page, "lines").fill("[1,");
  await press(page, "Call");
  await expect
    .poll(() => field(page, "lines").evaluate((area) => area.validationMessage))
    .toMatch(/not JSON/);

  await field(page, "lines").fill("");
  await field(page, "account").fill("12x");
  expect(await outcomeOf(page)).toMatch(/Invalid arguments[^]*account/);
  expect(await field(page, "title").inputValue()).toBe("Hello");
  expect(upstream.requests).toEqual([]);
});

test("can be edited as JSON", async () => {
  const page = await signIn(CREATE);
  await field(page, "title").fill("Hello");
  await press(page, "Edit as JSON");
  const editor = page.getByLabel("Arguments as JSON");
  await editor.waitFor();
  expect(JSON.parse(await editor.inputValue())).toEqual({ requestBody: { title: "Hello", options: {} } });
  await editor.fill('{"requestBody": {"title": "", "options": {}, "note": null}}');
  await press(page, "Back to the form");
  await see(page, "The form cannot hold requestBody.title");
  await outcomeOf(page);
  expect(upstream.requests[0].body).toBe('{"title":"","options":{},"note":null}');
});

test("takes back what was edited as JSON", async () => {
  const page = await signIn(CREATE);
  await field(page, "title").fill("Old");
  await field(page, "price").fill("3");
  await press(page, "Edit as JSON");
  const requestBody = {
    title: "New",
    options: { quiet: true },
    level: 2,
    labels: ["a"],
    lines: [{ n: 1 }],
  };
  await page.getByLabel("Arguments as JSON").fill(JSON.stringify({ requestBody }));
  await press(page, "Back to the form");
  await field(page, "title").waitFor();
  await outcomeOf(page);
  expect(JSON.parse(upstream.requests[0].body)).toEqual(requestBody);
});

test("keeps line breaks, and a version that looks like a number", async () => {
  const page = await signIn(CREATE);
  await field(page, "title").fill("a\nb");
  await field(page, "title").press("Enter");
  for (const version of ["2.0", "1.10", "007", "7"]) {
    await field(page, "version").fill(version);
    await outcomeOf(page);
  }
  expect(upstream.requests.map(({ body }) => JSON.parse(body))).toEqual(
    ["2.0", "1.10", "007", 7].map((version) => ({ title: "a\nb\n", options: {}, version })),
  );
  await see(page, `[{"n"?: any}]`);
});
