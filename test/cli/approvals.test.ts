import { expect, test } from "vitest";
import { connect, tokenIn } from "../support/clients.ts";
import { keyEntry, keyOf } from "../support/identities.ts";
import { project, upstream } from "./support.ts";

test("an approver lists, shows, approves, declines and withdraws, through dev or a URL", async () => {
  const api = await upstream(() => ({ json: {} }));
  const erase = {
    name: "erase",
    input: { type: "object", properties: { id: { type: "string" } } },
    http: { method: "DELETE", url: `${api.url}/notes/{{input.id}}` },
    confirm: { by: "person", message: "Erase {{input.id}}?", preview: { http: { url: `${api.url}/notes` } } },
  };
  const folder = project({
    "specs/shop.json": { specVersion: 1, tools: [erase] },
    "postern.yaml": { keys: [keyEntry("finance", { approver: true })] },
    "finance.env": `POSTERN_KEY=${keyOf("finance")}`,
  });
  expect((await folder.run(["approvals"])).stderr).toContain("is not running");
  const dev = await folder.dev();
  const client = await connect(`${dev.url}/shop`, { key: dev.key });
  const first = tokenIn(await client.call("erase", { id: "אב" }));
  const second = tokenIn(await client.call("erase", { id: "2" }));
  const asFinance = (...words) => folder.run(["approvals", ...words, "--env-file", "finance.env"]);

  expect((await folder.run(["approvals", "approve", first])).stderr).toContain("owner is not an approver");
  expect((await asFinance("approve", `${dev.url}/approve/${first}`)).stdout).toMatch(
    /^Approved, not made yet \(approved by finance\): Erase אב\?[^]*DELETE http/,
  );
  expect(
    (await asFinance("show", second)).stdout
      .split("\n\n")[1]
      .replace(/\d\d:\d\d UTC \(.*minutes? ago\)/, "TIME"),
  ).toBe(
    `erase · destructive\nRequest: DELETE ${api.url}/notes/2\nArguments: {\n  "id": "2"\n}\nPreview, as it was at TIME: {}\n`,
  );
  expect((await asFinance("decline", second, "--url", dev.url)).code).toBe(0);
  await client.call("erase", { id: "אב", confirmation: first });
  expect((await asFinance("withdraw", first)).stderr).toContain("has been used. The call was made.");
  const third = tokenIn(await client.call("erase", { id: "3" }));
  await asFinance("approve", third);
  expect((await asFinance("withdraw", third)).stdout).toMatch(/^Declined \(by finance\)/);
  await client.close();
  expect((await folder.run(["approvals"])).stdout).toMatch(
    new RegExp(`${second} +Declined \\(by finance\\).*\\n${first} +Made \\(200, approved by finance\\)`),
  );
  await dev.stop();
}, 180_000);
