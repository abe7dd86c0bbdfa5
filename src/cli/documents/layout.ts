import { posix } from "node:path";
import { isPair, isScalar, parseDocument, visit } from "yaml";
import { fileAt, isRemote, splitReference } from "../../compiler/openapi/address.ts";
import type { Bundle } from "./gather.ts";
import type { ParsedFile } from "./parse.ts";

export const extensionFor = ({ text }: ParsedFile): string => (/^\s*\{\s*"/.test(text) ? ".json" : ".yaml");

/** The folder for the files that `document` refers to. It holds only downloaded files. */
export const folderOf = (document: string): string => `${document.replace(/\.[^./]*$/, "")}.files`;

/** The project path of each file of a bundle, by its URL. The entry goes to `document`. */
export function pathsOf({ entry, files }: Bundle, document: string): Map<string, string> {
  const paths = new Map<string, string>();
  const taken = new Set<string>();
  for (const [href, file] of files) {
    const route = posix.relative(posix.dirname(entry.url.pathname), new URL(href).pathname);
    const steps = route
      .split("/")
      .filter((step) => step !== "..")
      .map((step) => step.replace(/^\.|[^\w.-]/g, "_").slice(-100));
    const wanted = posix.join(folderOf(document), ...steps.slice(0, -1), steps.at(-1) || "index");
    const ending = /\.(?:json|ya?ml)$/i.exec(wanted)?.[0];
    const stem = ending ? wanted.slice(0, -ending.length) : wanted;
    let path = stem + (ending ?? extensionFor(file));
    // Some file systems ignore case.
    for (let count = 2; taken.has(path.toLowerCase()); count++)
      path = `${stem}-${count}${ending ?? extensionFor(file)}`;
    if (file !== entry) taken.add(path.toLowerCase());
    paths.set(href, file === entry ? document : path);
  }
  return paths;
}

/** Project files for a bundle. Their text is unchanged, except that references point to the stored copies. */
export function layOut(bundle: Bundle, document: string): Map<string, string> {
  const paths = pathsOf(bundle, document);
  return new Map(
    [...bundle.files].map(([href, { text, links }]) => {
      const path = paths.get(href) ?? document;
      const moved = new Map<string, string>();
      for (const [address, target] of links) {
        const targetPath = paths.get(target);
        if (targetPath && (isRemote(address) || fileAt(address, path) !== targetPath))
          moved.set(
            address,
            `./${posix.relative(posix.dirname(path), targetPath).replace(/[%#:]/g, encodeURIComponent)}`,
          );
      }
      return [path, moved.size > 0 ? redirect(text, moved) : text];
    }),
  );
}

/** JSON is YAML too, so one parser finds the references in both. */
function redirect(text: string, moved: Map<string, string>): string {
  let result = "";
  let end = 0;
  visit(parseDocument(text, { uniqueKeys: false }), {
    Pair(_, { key, value }, ancestors) {
      const outer = ancestors.at(-2);
      const isReference = String(key) === "$ref" || (isPair(outer) && String(outer.key) === "mapping");
      if (!isReference || !isScalar(value) || !value.range) return;
      const [address, fragment] = splitReference(String(value.value).trimEnd());
      const target = moved.get(address);
      if (target === undefined) return;
      const [start, valueEnd] = value.range;
      result += text.slice(end, start) + JSON.stringify(fragment ? `${target}#${fragment}` : target);
      // A block scalar's range includes its line break.
      end = start + text.slice(start, valueEnd).trimEnd().length;
    },
  });
  return result + text.slice(end);
}
