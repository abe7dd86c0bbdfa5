import { isJsonNumber, isUnsafeInteger } from "../../../formats/json/numbers.ts";
import { parseExact } from "../../../formats/json/exact.ts";
import { type FieldKind, isPlain, type PlainKind } from "../shared/field-kind.ts";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** What was typed cannot be sent. */
export class BadField extends Error {
  readonly #control: Control;

  constructor(control: Control, message: string) {
    super(message);
    this.#control = control;
  }

  report(): void {
    for (const group of document.querySelectorAll("details")) group.open ||= group.contains(this.#control);
    this.#control.setCustomValidity(this.message);
    this.#control.reportValidity();
  }
}

/** The Worker takes a long integer as a string of digits, and says what is wrong with anything else. */
function numberIn(typed: string): unknown {
  const text = typed.trim();
  if (!isJsonNumber(text)) return typed;
  return isUnsafeInteger(text) ? text : parseExact(text);
}

/** Whether sending it as a number would change nothing of what was typed. */
const isPlainNumber = (text: string): boolean => isJsonNumber(text) && String(Number(text)) === text;

function plainIn(kind: PlainKind, text: string): unknown {
  if (kind === "number") return numberIn(text);
  const isNumber = kind === "textOrNumber" || (kind === "textOrInteger" && /^-?\d+$/.test(text));
  return isNumber && isPlainNumber(text) && !isUnsafeInteger(text) ? Number(text) : text;
}

export function jsonIn(control: Control): unknown {
  if (control.dataset.kind === "any" && isJsonNumber(control.value))
    return plainIn("textOrNumber", control.value);
  try {
    return parseExact(control.value);
  } catch (error) {
    if (control.dataset.kind === "any") return control.value;
    throw new BadField(control, `This is not JSON. ${(error as SyntaxError).message}`);
  }
}

async function valueOf(element: HTMLElement): Promise<unknown> {
  const kind = element.dataset.kind as FieldKind;
  if (kind === "group") {
    const inner = await argumentsIn(element);
    return Object.keys(inner).length > 0 ? inner : undefined;
  }
  if (kind === "file") return (await (element as HTMLInputElement).files?.[0]?.bytes())?.toBase64();

  const control = element as Control;
  if (control.value === "") return undefined;
  if (!isPlain(kind)) return jsonIn(control);
  const read = (text: string) => plainIn(kind, text);
  if ("lines" in control.dataset) return control.value.split("\n").filter(Boolean).map(read);
  return read(control.value);
}

export const membersOf = (group: HTMLElement): HTMLElement[] => [
  ...group.querySelectorAll<HTMLElement>(":scope > .group, :scope > .field > [data-kind]"),
];

/** The object that a group's controls make. An empty control is an absent argument. */
export async function argumentsIn(group: HTMLElement, isNeeded = false): Promise<Record<string, unknown>> {
  const members = membersOf(group);
  const given = await Promise.all(members.map(valueOf));
  // A required object is sent even if empty, but only inside one that is itself sent.
  const isSent = isNeeded || given.some((value) => value !== undefined);
  const entries: [string, unknown][] = [];
  for (const [index, member] of members.entries()) {
    let value = given[index];
    if (value === undefined && isSent && "required" in member.dataset)
      value = await argumentsIn(member, true);
    if (value !== undefined) entries.push([member.dataset.name ?? "", value]);
  }
  return Object.fromEntries(entries);
}
