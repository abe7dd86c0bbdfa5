/** `{id}`, with one level of braces inside, as in `{id:\d{4}}`; or Flask's `<int:id>`; or Express's `:id`. */
const PLACEHOLDER = /\{((?:[^{}]|\{[^{}]*\})+)\}|<(?:(\w+):)?(\w+)>|(?<=\/):(\w+)\??(?=[/.]|$)/g;
const NAME_AND_RULE = /^(\*{0,2}[\w.-]+?)(\?|\.\.\.|\s*[:=].*)$/s;
/** Go's `...`, Starlette's `:path`, `:.*`, and a resource name such as `=shelves/*`. */
const SPANS_SEGMENTS = /^\.\.\.$|^\s*:\s*(?:path|\.[*+]\??)$|^=.*(?:\/|\*\*)/s;

/** A path with a router's own notation put as `{name}`, or as `{+name}` where it matches several segments. */
export function withoutRouterNotation(path: string, declared: ReadonlySet<string>): string {
  return path.replace(
    PLACEHOLDER,
    (whole, braced?: string, converter?: string, angled?: string, bare?: string) => {
      if (braced === undefined) {
        const name = angled ?? bare ?? "";
        return declared.has(name) ? `{${converter === "path" ? "+" : ""}${name}}` : whole;
      }
      const [, name, rule = ""] = NAME_AND_RULE.exec(braced) ?? [];
      if (name === undefined || declared.has(braced)) return whole;
      return `{${SPANS_SEGMENTS.test(rule) ? "+" : ""}${name}}`;
    },
  );
}
