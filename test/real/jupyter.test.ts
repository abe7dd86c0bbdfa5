import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { blocksIn } from "../support/examples.ts";
import { startPostern } from "../support/postern.ts";
import { startJupyter } from "./servers/jupyter.ts";
import { addAndConnect } from "./support.ts";

test("Jupyter Server, whose document is behind its login", { timeout: 600_000 }, async () => {
  const { stop, documentUrl, token, root } = await startJupyter();
  onTestFinished(stop);
  const args = [documentUrl, "--header", `Authorization: token ${token}`];
  const { folder, write, records } = await addAndConnect("jupyter", args, { JUPYTER_TOKEN: token });
  expect((await folder.run(["update", "--check"])).stdout).toBe("jupyter is up to date.\n");

  const at = (path) => ({ pathParameters: { path } });
  await write("put_api_contents_by_path", { ...at("notes"), requestBody: { type: "directory" } });
  const requestBody = { type: "file", format: "text", content: "Größe\n" };
  await write("put_api_contents_by_path", { ...at("notes/a b.txt"), requestBody });
  await write("patch_api_contents_by_path", { ...at("notes/a b.txt"), requestBody: { path: "notes/c.txt" } });
  expect(readFileSync(join(root, "notes/c.txt"), "utf8")).toBe("Größe\n");
  expect(await records("get_api_contents_by_path", at(""))).toMatchObject([{ content: [{ name: "notes" }] }]);

  const notes = () => readdirSync(join(root, "notes")).filter((name) => !name.startsWith("."));
  await write("delete_api_contents_by_path", at("notes/c.txt"), () => expect(notes()).toEqual(["c.txt"]));
  expect(notes()).toEqual([]);
});

test("with the manual's overlay, a notebook can be saved", { timeout: 600_000 }, async () => {
  const { stop, documentUrl, token, root } = await startJupyter();
  onTestFinished(stop);
  const { origin, host } = new URL(documentUrl);
  const document = await fetch(documentUrl, { headers: { authorization: `token ${token}` } });
  const api = {
    document: "./openapi/jupyter.yaml",
    overlays: ["./openapi/notebooks.yaml"],
    baseUrl: origin,
    headers: { Authorization: "token {{secrets.TOKEN}}" },
    expose: "all",
  };
  const files = {
    "specs/openapi/jupyter.yaml": await document.text(),
    "specs/openapi/notebooks.yaml": blocksIn("docs/troubleshooting.md", "yaml")[0],
    "specs/jupyter.json": { specVersion: 1, secrets: [{ name: "TOKEN", hosts: [host] }], api },
  };
  const postern = await startPostern(files, { vars: { TOKEN: token } });
  onTestFinished(() => postern.close());

  const content = { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };
  const input = { pathParameters: { path: "a.ipynb" }, requestBody: { type: "notebook", content } };
  const client = await postern.connect("jupyter");
  expect(await client.call("put_api_contents_by_path", input)).toMatchObject({ isError: false });
  expect(JSON.parse(readFileSync(join(root, "a.ipynb"), "utf8"))).toEqual(content);
});
