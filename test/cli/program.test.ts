import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { BIN, launch, project } from "./support.ts";

test("help loads no library from outside its bundle", () => {
  const files = new Set([join(PACKAGE_DIR, "dist/cli/main.js")]);
  const libraries = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(file, "utf8").matchAll(/^(?:import|\}) (?:.*from )?"(.+)";$/gm)) {
      if (name.startsWith(".")) files.add(join(dirname(file), name));
      else if (!name.startsWith("node:")) libraries.add(name);
    }
  }
  expect([...libraries]).toEqual([]);
});

test.for([
  { given: ["--help"], code: 0, says: "Examples:" },
  { given: ["chek"], code: 2, says: "Did you mean check?" },
  { given: ["dev", "--port", "70000"], code: 2, says: "It must be a number from 0 to 65535." },
  { given: ["keys", "create", "bot"], code: 2, says: "--servers" },
  { given: ["add", "x.json", "--name", "../x"], code: 2, says: "at most 64 letters" },
  { given: ["tools", "shop"], code: 1, says: `There is no server "shop" in specs/.` },
  { given: ["check", "--project", "nowhere"], code: 1, says: "There is no server in specs/." },
])("postern $given exits $code", async ({ given, code, says }) => {
  const result = await project().run(given);
  expect(result.stdout + result.stderr).toContain(says);
  expect(result.code).toBe(code);
});

test("an old Node is told so in one line", async () => {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "22.18.0" })`;
  const { code, stderr } = await launch(process.execPath, ["--import", pretend, BIN, "check"]).ended;
  expect(stderr).toMatch(/^Postern needs Node 22\.19 or later.*\n$/);
  expect(code).toBe(1);
});
