import { existsSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { blocksIn, repoFile } from "../../support/examples.ts";
import { compile } from "../../support/project.ts";

const pages = [
  "README.md",
  ...readdirSync("docs", { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const shop = { "specs/openapi/shop.json": repoFile("examples/shop/specs/openapi/shop.json") };
const errorsOf = async (files) =>
  (await compile({ ...shop, ...files })).problems.all.filter(({ severity }) => severity === "error");
const blocks = pages.flatMap((page) => blocksIn(page, "yaml").map((block) => [page, block]));

// Specs for other documents are run by their own tests.
const specs = blocks.filter(
  ([, block]) => /^specVersion/m.test(block) && !/document: (?!\.\/openapi\/shop\.json)/.test(block),
);
test.each(specs)("the spec on %s builds", async (_page, block) => {
  expect(await errorsOf({ "specs/a.yaml": block })).toEqual([]);
});

test.each(blocks.filter(([, block]) => /^keys:/m.test(block)))(
  "the postern.yaml on %s builds",
  async (_page, block) => {
    expect(
      await errorsOf({ "specs/shop.yaml": repoFile("examples/shop/specs/shop.yaml"), "postern.yaml": block }),
    ).toEqual([]);
  },
);

test.each(pages)("the links on %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...repoFile(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...repoFile(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? posix.join(posix.dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the index links every page", () => {
  const index = repoFile("docs/README.md");
  const isLinked = (page) => index.includes(`](${posix.relative("docs", page)})`);
  expect(pages.filter((page) => !page.endsWith("README.md") && !isLinked(page))).toEqual([]);
});
