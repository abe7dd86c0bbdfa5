import { expect, test } from "vitest";
import { screenshot } from "../../support/browser.ts";
import { startPostern } from "../../support/postern.ts";
import { field, outcomeOf, useConsole } from "./support.ts";

const { upstream, signIn } = await useConsole(({ url }) =>
  startPostern({
    "specs/desk.json": {
      specVersion: 1,
      scripts: true,
      tools: [
        { name: "list_tickets", http: { url: `${url}/tickets` } },
        { name: "add_ticket", http: { method: "POST", url: `${url}/tickets` } },
        {
          name: "close_ticket",
          input: { type: "object", properties: { id: { type: "string" } } },
          http: { method: "DELETE", url: `${url}/tickets/{{input.id}}` },
          confirm: { message: "Close {{input.id}}?" },
        },
      ],
    },
  }),
);

const sent = () => upstream.requests.map(({ method, path }) => `${method} ${path}`);

test("a script's queued calls are shown, and made once they are confirmed", async () => {
  upstream.answer = () => ({ json: ["7", "8"] });
  const page = await signIn("server=desk");
  await page.getByRole("link", { name: "Run a script that writes" }).click();
  await field(page, "code").fill(
    `for (const id of await call("list_tickets")) await call("close_ticket", { id });`,
  );
  expect(await outcomeOf(page)).toMatch(/Waiting for your confirmation[^]*Close 7\?[^]*Close 8\?/);
  expect(sent()).toEqual(["GET /tickets"]);
  await screenshot(page, "console-script");

  expect(await outcomeOf(page, "Confirm and call")).toMatch(/^Done/);
  expect(sent()).toEqual(["GET /tickets", "DELETE /tickets/7", "DELETE /tickets/8"]);
  expect(await page.getByRole("button", { name: "Confirm and call" }).isVisible()).toBe(false);
});

test("a write that a script made before it queued a call is not called unsent", async () => {
  const page = await signIn("server=desk&tool=run_write_script");
  await field(page, "code").fill(`await call("add_ticket"); await call("close_ticket", { id: "7" });`);
  const shown = await outcomeOf(page);
  expect(sent()).toEqual(["POST /tickets"]);
  expect(shown).toMatch(/^Queued calls not sent[^]*1 write made: add_ticket/);
});
