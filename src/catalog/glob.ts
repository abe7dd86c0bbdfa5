const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** In a name, `*` is any run of characters. */
export function nameGlob(glob: string): RegExp {
  return new RegExp(`^${glob.split(/\*+/).map(escape).join(".*")}$`, "s");
}

/** In a path, `*` stays within a segment and `**` does not. `/a/**` also matches `/a`. */
export function pathGlob(glob: string): RegExp {
  const source = glob.replace(/\/\*\*(?=\/|$)|\*\*|\*|[^*/]+/g, (part) => {
    if (part === "/**") return "(?:/.*)?";
    if (part === "**") return ".*";
    return part === "*" ? "[^/]*" : escape(part);
  });
  return new RegExp(`^${source}$`, "s");
}
