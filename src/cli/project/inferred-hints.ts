import { counted } from "../../formats/text/format.ts";
import type { InferredHints } from "../../compiler/types/compiled.ts";
import { capped, oneLine } from "../terminal/output.ts";
import { inline } from "../files/yaml-text.ts";

function listed(heading: string, items: string[]): string[] {
  return items.length > 0
    ? [heading, ...capped(items.map((item) => oneLine(item))).map((line) => `  ${line}`)]
    : [];
}

const named = (judged: InferredHints["acts"]): string[] =>
  judged.map(({ name, operation }) => (operation ? `${name} (${operation})` : name));

/** What the build guessed from operation names, for the operator to check. */
export const inferredHintLines = ({ acts, onlyCreates }: InferredHints): string[] => [
  ...listed(
    `${counted(acts.length, "operation")} judged to act, so not read-only (correct with api.reads or readOnlyHint):`,
    named(acts),
  ),
  ...listed(
    `${counted(onlyCreates.length, "operation")} judged to only create, so not destructive (correct with api.destructive or destructiveHint):`,
    named(onlyCreates),
  ),
];

/** Each line can be pasted into the spec. */
export const likelyReadLines = (labels: string[]): string[] =>
  listed(
    `${counted(labels.length, "POST")} named like a read. A POST stays a write until it is under api.reads.operations:`,
    labels.map((label) => `- ${inline(label)}`),
  );

export const credentialReadLines = (names: string[]): string[] =>
  listed(
    `Caution: ${counted(names.length, "read")} may return a credential, even to a read-only key (remove with api.exclude):`,
    names,
  );
