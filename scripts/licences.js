import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of each library that these esbuild results hold code of. */
export function licencesOf(results) {
  const inputs = results.flatMap(({ metafile }) =>
    Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs)),
  );
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const read = (file) => readFileSync(join(folder, file), "utf8").trim();
      const { name, version, license } = JSON.parse(read("package.json"));
      const texts = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice|third.party)/i.test(file));
      return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
    })
    .join(`\n\n${"-".repeat(80)}\n\n`);
}
