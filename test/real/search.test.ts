import { expect, onTestFinished, test } from "vitest";
import { startPostern } from "../support/postern.ts";
import { startGitea } from "./servers/gitea.ts";
import { startPrefect } from "./servers/prefect.ts";

async function connectTo(server, document, api, vars) {
  const postern = await startPostern(
    {
      "specs/openapi/api.json": document,
      "specs/api.json": {
        specVersion: 1,
        secrets: Object.keys(vars).map((name) => ({ name, hosts: [new URL(server.url).host] })),
        api: { document: "./openapi/api.json", expose: "all", ...api },
      },
    },
    { vars },
  );
  onTestFinished(() => postern.close());
  const client = await postern.connect("api");
  return async (tool, input) => {
    const { isError, content, text } = await client.call(tool, input);
    if (isError) throw new Error(text);
    return JSON.parse(content[0].text);
  };
}

test("on Gitea, one search gives all that a chain of calls needs", async () => {
  const gitea = await startGitea(["lead"]);
  onTestFinished(() => gitea.stop());
  await gitea.api("POST", "/user/repos", { name: "app" });
  const document = await (await fetch(gitea.documentUrl)).text();
  const api = {
    baseUrl: `${gitea.url}/api/v1`,
    auth: { AuthorizationHeaderToken: "token {{secrets.TOKEN}}" },
  };
  const ask = await connectTo(gitea, document, api, { TOKEN: gitea.token });

  const { tools } = await ask("search_tools", { query: ["create an issue", "list open issues"] });
  const [create, list] = tools.filter(({ read, write }) => /→.*\{/.test(read ?? write));
  expect(create.write).toMatch(/^\{owner,repo,title,.*labels\?:\[int\]/);
  expect(list.read).toMatch(/state\?:'closed'\|'open'\|'all'.* → .*\[\{title,.*user\.login/);

  const repo = { owner: "lead", repo: "app" };
  await ask("call_write_tool", { name: create.name, arguments: { ...repo, title: "Bug" } });
  const listing = { name: list.name, arguments: { ...repo, state: "open" }, fields: ["title", "user.login"] };
  expect(await ask("call_read_tool", listing)).toEqual([{ title: "Bug", user: { login: "lead" } }]);
});

test("on Prefect, the states of a filter can be found and used", { timeout: 300_000 }, async () => {
  const prefect = await startPrefect();
  onTestFinished(() => prefect.stop());
  const flow = await prefect.api("POST", "/flows/", { name: "etl" });
  for (const type of ["FAILED", "COMPLETED"])
    await prefect.api("POST", "/flow_runs/", { flow_id: flow.id, name: type, state: { type } });
  const basic = { username: prefect.username, password: "{{secrets.PASSWORD}}" };
  const api = { baseUrl: `${prefect.url}/api`, auth: { basic } };
  const document = await prefect.api("GET", "/openapi.json");
  const ask = await connectTo(prefect, document, api, { PASSWORD: prefect.password });

  const [{ name }] = (await ask("search_tools", { query: "list flow runs" })).tools;
  const { signature, inputSchema } = await ask("describe_tool", { name });
  expect(signature).toContain("type?:{any_?:['SCHEDULED'|");
  const { description } = inputSchema.properties.requestBody.properties.flow_runs;
  const [, part] = /ask for part "(.+)"/.exec(description);
  const filter = await ask("describe_tool", { name, part });
  expect(filter.properties.state.properties.type.properties.any_.items.enum).toContain("FAILED");

  const failed = { flow_runs: { state: { type: { any_: ["FAILED"] } } } };
  expect(await ask("call_write_tool", { name, arguments: failed, fields: ["name"] })).toEqual([
    { name: "FAILED" },
  ]);
  const code = `return (await all("${name}", {limit: 1, sort: "NAME_ASC"})).map((run) => run.name)`;
  expect(await ask("run_write_script", { code })).toEqual(["COMPLETED", "FAILED"]);
});
