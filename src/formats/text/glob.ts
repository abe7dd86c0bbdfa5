import { compilePattern } from "./pattern.ts";

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** In a name, `*` is any run of characters. */
export function nameGlob(glob: string): RegExp {
  const [first, ...rest] = glob.split(/\*+/).map(escapeRegExp);
  const last = rest.length > 0 ? `.*${rest.pop()}` : "";
  // A lookahead is never backtracked into, so each middle part is taken where it first occurs.
  const middle = rest.map((part, index) => `(?=(.*?${part}))\\${index + 1}`);
  return new RegExp(`^${first}${middle.join("")}${last}$`, "s");
}

/** In a path, `*` stays within a segment and `**` does not. `/a/**` also matches `/a`. */
export function pathGlob(glob: string): Pick<RegExp, "test"> {
  const source = glob.replace(/\/\*\*(?=\/|$)|\*\*|\*|[^*/]+/g, (part) => {
    if (part === "/**") return "(?:/.*)?";
    if (part === "**") return ".*";
    return part === "*" ? "[^/]*" : escapeRegExp(part);
  });
  return { test: compilePattern(`^(?s:${source})$`) ?? (() => false) };
}
