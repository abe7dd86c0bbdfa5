import type { Slot } from "./slots.ts";
import { isLegalArgumentName } from "./written-schema.ts";

/** Who keeps a name that several slots have. */
const PRECEDENCE: Slot["in"][] = ["path", "query", "body", "header", "cookie"];

/** The operator's names come first, then those that are legal as they are, and then the mended ones. */
export function nameRootKeys(slots: Slot[], alreadyTaken: string[]): Map<Slot, string> {
  const taken = new Set(alreadyTaken);
  const keys = new Map<Slot, string>();
  const claim = (slot: Slot, key: string | undefined) => {
    if (keys.has(slot) || key === undefined || !isLegalArgumentName(key) || taken.has(key)) return;
    keys.set(slot, key);
    taken.add(key);
  };
  const ordered = slots.toSorted((a, b) => PRECEDENCE.indexOf(a.in) - PRECEDENCE.indexOf(b.in));

  for (const slot of ordered.filter(({ rename }) => rename !== undefined)) {
    claim(slot, slot.rename);
    if (!keys.has(slot))
      slot.ruledAt
        ?.at("name")
        .error(
          `The name "${slot.rename}" is taken, or is not at most 64 letters, digits, dots, dashes or underscores.`,
        );
  }
  for (const slot of ordered) claim(slot, slot.name);
  for (const slot of ordered) {
    const mended = mend(slot.name);
    claim(slot, mended);
    for (let count = 1; !keys.has(slot); count++)
      claim(slot, `${slot.in}_${mended}${count > 1 ? `_${count}` : ""}`);
  }
  return keys;
}

/** `due<` and `due>` are different filters, so their marks become words. */
const MARKS: Record<string, string> = { "<": "_lt_", ">": "_gt_", "!": "_not_" };

function mend(name: string): string {
  const worded = name.replace(/[<>!]/g, (mark) => MARKS[mark] ?? "");
  return (
    worded
      .split(/[^a-zA-Z0-9.-]+/)
      .filter(Boolean)
      .join("_")
      .slice(0, 52) || "value"
  );
}
