import { z } from "zod";
import { nameOf } from "../../formats/json/path.ts";
import { parseHost } from "../../formats/http/hosts.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { whatCame } from "../../formats/json-schema/wording.ts";
import type { SourceNode } from "./source-node.ts";

/** Zod schemas that spec files and `postern.yaml` share, and the messages for a value that does not fit. */

/** A map with these keys and no others. An unknown key's message lists them, for `report` to choose from. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? Object.keys(shape).join(" ") : undefined),
  });
}

/** A list, or one item without brackets. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.union([z.array(item), item]).transform((value) => [value].flat() as z.output<Item>[]);

export const scalar = z.union([z.string(), z.number(), z.boolean()]);

export const host = z.string().transform((written, context) => {
  const parsed = parseHost(written);
  if (parsed === undefined)
    context.addIssue(
      `must be a host, such as api.example.com or localhost:8080, with no scheme or path; got "${written}"`,
    );
  return parsed ?? z.NEVER;
});

export const secretName = z
  .string()
  .regex(/^[A-Z][A-Z0-9_]*$/, "must be in capitals, digits and underscores, and start with a letter")
  .refine(
    (name) => !name.startsWith("POSTERN_"),
    "must not start with POSTERN_: those are Postern's own, and never leave it",
  );

const count = z.int().min(1).max(1_000_000_000).optional();

export const rateLimit = z
  .union([
    z.literal("off"),
    section({
      perMinute: count,
      perDay: count,
      concurrency: count,
      tokensPerMinute: count,
      tokensPerDay: count,
    }),
  ])
  .describe(
    "Calls in any 60 seconds, in any 24 hours, and at once; tokens of results in those spans; or off.",
  );

/** Parses the value at `node`. Each fault is reported at its own line, and the result is then undefined. */
export function readAs<Output>(
  form: z.ZodType<Output>,
  node: SourceNode,
  value: unknown = node.value,
): Output | undefined {
  const result = form.safeParse(value, { error: wordIssue });
  for (const issue of result.error?.issues ?? []) report(issue, node);
  return result.data;
}

const KINDS: Record<string, string> = {
  object: "a map",
  record: "a map",
  array: "a list",
  int: "a whole number",
  boolean: "true or false",
};

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be ${issue.values.join(" or ")}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      return `must be at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}`;
    default:
      return undefined;
  }
}

const isMismatch = ({ code, path }: z.core.$ZodIssue): boolean =>
  path.length === 0 && (code === "invalid_type" || code === "invalid_value" || code === "invalid_union");

function report(issue: z.core.$ZodIssue, from: SourceNode): void {
  const node = from.at(...(issue.path as string[]));
  const name = node.path.length > 0 ? nameOf(node.path) : "The file";
  if (issue.code === "unrecognized_keys") {
    const allowed = issue.message.split(" ");
    for (const key of issue.keys) {
      node
        .at(key)
        .error(
          `Unknown key "${nameOf(node.at(key).path)}".${didYouMean(key, allowed) || ` Allowed here: ${allowed.join(", ")}.`}`,
        );
    }
  } else if (node.value === undefined) {
    node.error(`${name} is required.`);
  } else if (issue.code === "invalid_key") {
    node.error(`The key ${name} ${issue.issues[0]?.message}.`);
  } else if (issue.code === "invalid_union") {
    const [nearest] = issue.errors
      .filter((branch) => !branch.some(isWrongKind))
      .sort((a, b) => a.length - b.length);
    if (nearest) nearest.forEach((inner) => report(inner, node));
    else node.error(`${name} must be ${kindsIn(issue).join(", or ")}; got ${whatCame(node.value)}.`);
  } else {
    node.error(`${name} ${issue.message}${issue.code === "custom" ? "" : `; got ${whatCame(node.value)}`}.`);
  }
}

const isWrongKind = (issue: z.core.$ZodIssue): boolean =>
  isMismatch(issue) &&
  (issue.code !== "invalid_union" || issue.errors.every((branch) => branch.some(isWrongKind)));

function kindsIn(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== "invalid_union") return [issue.message.replace(/^must be /, "")];
  return [...new Set(issue.errors.flat().filter(isMismatch).flatMap(kindsIn))];
}
