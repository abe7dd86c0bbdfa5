import { expect, onTestFinished, test } from "vitest";
import { startPrefect } from "./servers/prefect.ts";
import { addAndConnect } from "./support.ts";

test("Prefect, whose page names neither its server nor its login", { timeout: 600_000 }, async () => {
  const { api, stop, url, pageUrl, username, password } = await startPrefect();
  onTestFinished(stop);
  const secrets = { PREFECT_AUTHORIZATION: `Basic ${btoa(`${username}:${password}`)}` };
  const { added, write } = await addAndConnect("prefect", [pageUrl], secrets);
  expect(added.baseUrl).toBe(`${url}/api`);

  await write("create_variable_variables__post", { requestBody: { name: "rate", value: 1, tags: ["kept"] } });
  const variable = { pathParameters: { name: "rate" } };
  await write("update_variable_by_name_variables_name__name__patch", {
    ...variable,
    requestBody: { value: 2 },
  });
  const stored = () => api("GET", "/variables/name/rate");
  expect(await stored()).toMatchObject({ value: 2, tags: ["kept"] });

  await write("delete_variable_by_name_variables_name__name__delete", variable, stored);
  await expect(stored()).rejects.toThrow("404");
});
