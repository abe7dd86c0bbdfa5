import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clientSetups } from "../../src/clients/setup.ts";
import { program } from "../../src/cli/program.ts";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";

const read = (file) => readFileSync(join(PACKAGE_DIR, file), "utf8");
const filesMatching = (...patterns) => globSync(patterns, { cwd: PACKAGE_DIR });
const sentencesOf = (text) => text.split(/(?<=\.) (?=[A-Z"<§])/);

/** Each sentence that the code can say, as a pattern in which `${…}` is any text. */
const sentences = filesMatching("src/**/*.ts", "bin/*.js")
  .flatMap(
    (file) =>
      read(file)
        .replace(/\$\{[^{}]*\}/g, "§")
        .match(/`[^`\n]*`|"[^"\n]*"/g) ?? [],
  )
  .flatMap((literal) => sentencesOf(literal.slice(1, -1)))
  .filter((sentence) => sentence.replaceAll("§", "").length >= 10)
  .map(
    (sentence) => new RegExp(`^${sentence.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("§", ".*")}$`),
  );

const headings = [...read("docs/troubleshooting.md").matchAll(/^### `(.*)`$/gm)].map(
  ([, heading]) => heading,
);

test("each troubleshooting heading is a message that the code gives", () => {
  expect(headings.length).toBeGreaterThan(20);
  expect(
    headings.filter((heading) => !sentences.some((pattern) => pattern.test(sentencesOf(heading)[0]))),
  ).toEqual([]);
});

const commandsUnder = (command) => command.commands.flatMap((each) => [each, ...commandsUnder(each)]);

test("the reference names every option", () => {
  const flags = commandsUnder(program).flatMap(({ options }) => options.map(({ long }) => long));
  expect(flags.filter((flag) => !read("docs/cli.md").includes(flag))).toEqual([]);
});

test("every command line in the docs names a command and its options", () => {
  const lines = filesMatching("README.md", "docs/**/*.md").flatMap(
    (file) => read(file).match(/(?<=^npx postern ).*/gm) ?? [],
  );
  const isWrong = (line) => {
    const words = line.replace(/ #.*/, "").split(" ");
    const command = words
      .slice(0, 2)
      .reduce((parent, word) => parent.commands.find((each) => each.name() === word) ?? parent, program);
    const known = [...program.options, ...command.options].map(({ long }) => long);
    return (
      command.commands.length > 0 || words.some((word) => word.startsWith("--") && !known.includes(word))
    );
  };
  expect(lines.length).toBeGreaterThan(20);
  expect(lines.filter(isWrong)).toEqual([]);
});

test("the clients page holds what connect prints", () => {
  const page = read("docs/clients.md");
  const [claudeCode, , , ...files] = clientSetups({ name: "shop", url: "https://mcp.example.com/shop/mcp" });
  const blocks = [...page.matchAll(/```json\n([^`]*)```/g)].map(([, json]) => JSON.parse(json));
  expect(page).toContain(claudeCode.text);
  expect(blocks).toEqual(files.map(({ text }) => JSON.parse(text)));
});
