import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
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
