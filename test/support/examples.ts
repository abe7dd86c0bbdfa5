import { readFileSync } from "node:fs";

/** A file of this repository, with each key of `replacements` replaced: the way to aim an example at a local API. */
export function repoFile(path, replacements = {}) {
  const text = readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  return Object.entries(replacements).reduce((replaced, [from, to]) => replaced.replaceAll(from, to), text);
}

/** The fenced blocks of one language on a page of the docs. */
export const blocksIn = (page, language) =>
  [...repoFile(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(
    (match) => match[1],
  );
