import type { RequestParam } from "./params.ts";
import { isLegalArgumentName } from "../schemas/written-schema.ts";

/** When several params have one name, the first in this order keeps it. */
const PRECEDENCE: RequestParam["in"][] = ["path", "query", "body", "header", "cookie"];

/**
 * Gives each param a unique argument name. The operator's renames go first, then legal names, then names made
 * legal.
 */
export function nameRootKeys(params: RequestParam[], alreadyTaken: string[]): Map<RequestParam, string> {
  const taken = new Set(alreadyTaken);
  const keys = new Map<RequestParam, string>();
  const claim = (param: RequestParam, key: string | undefined) => {
    if (keys.has(param) || key === undefined || !isLegalArgumentName(key) || taken.has(key)) return;
    keys.set(param, key);
    taken.add(key);
  };
  const ordered = params.toSorted((a, b) => PRECEDENCE.indexOf(a.in) - PRECEDENCE.indexOf(b.in));

  for (const param of ordered.filter(({ rename }) => rename !== undefined)) {
    claim(param, param.rename);
    if (!keys.has(param))
      param.configuredAt
        ?.at("name")
        .error(
          `The name "${param.rename}" is taken, or is not at most 64 letters, digits, dots, dashes or underscores.`,
        );
  }
  for (const param of ordered) claim(param, param.name);
  for (const param of ordered) {
    const legalName = toLegalName(param.name);
    claim(param, legalName);
    for (let count = 1; !keys.has(param); count++)
      claim(param, `${param.in}_${legalName}${count > 1 ? `_${count}` : ""}`);
  }
  return keys;
}

/** `due<` and `due>` are different filters, so these symbols are spelt out and not dropped. */
const MARKS: Record<string, string> = { "<": "_lt_", ">": "_gt_", "!": "_not_" };

function toLegalName(name: string): string {
  const worded = name.replace(/[<>!]/g, (mark) => MARKS[mark] ?? "");
  return (
    worded
      .split(/[^a-zA-Z0-9.-]+/)
      .filter(Boolean)
      .join("_")
      .slice(0, 52) || "value"
  );
}
