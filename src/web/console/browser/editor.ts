import { isRecord } from "../../../formats/json/exact.ts";
import { own } from "../../../formats/json/objects.ts";
import { argumentsIn, BadField, jsonIn, membersOf } from "./arguments.ts";
import { byId } from "./dom.ts";

export type Arguments = Record<string, unknown>;

const jsonBox = () => byId<HTMLTextAreaElement>("arguments");
const isAtJson = () => !byId("written").hidden;

/** What the editor on screen holds: the fields, or the JSON. */
export async function typedArguments(): Promise<Arguments> {
  if (!isAtJson()) return argumentsIn(byId("fields"), true);
  const value = jsonBox().value.trim() ? jsonIn(jsonBox()) : {};
  if (!isRecord(value)) throw new BadField(jsonBox(), "The arguments must be a JSON object.");
  return value;
}

/** JSON can say what the fields cannot, such as null. It then stays on screen, so that no edit is lost. */
export async function switchEditor(): Promise<void> {
  const input = await typedArguments();
  if (!isAtJson()) return showJson(input);
  const lost = await fillFields(input);
  if (!lost) return useJson(false);
  byId("unfit").textContent =
    `The form cannot hold ${lost} as it is written here. Call from this box, or change it.`;
  byId("unfit").hidden = false;
}

/** Puts earlier arguments back. */
export async function showArguments(input: Arguments): Promise<void> {
  if (await fillFields(input)) showJson(input);
}

function showJson(input: Arguments): void {
  jsonBox().value = JSON.stringify(input, null, 2);
  jsonBox().setCustomValidity("");
  useJson(true);
}

function useJson(isUsed: boolean): void {
  const [fields, written] = [byId<HTMLFieldSetElement>("fields"), byId<HTMLFieldSetElement>("written")];
  fields.hidden = fields.disabled = isUsed;
  written.hidden = written.disabled = !isUsed;
  byId("unfit").hidden = true;
  byId("switch-editor").textContent = isUsed ? "Back to the form" : "Edit as JSON";
}

/** Gives the name of the first argument that the fields would not send as it is. */
async function fillFields(input: Arguments): Promise<string | undefined> {
  fill(byId("fields"), input);
  return firstLost(input, await argumentsIn(byId("fields"), true), []);
}

function fill(group: HTMLElement, values: unknown): void {
  for (const member of membersOf(group)) {
    const { name = "", kind } = member.dataset;
    const value = isRecord(values) ? own(values, name) : undefined;
    if (member instanceof HTMLDetailsElement) {
      member.open ||= value !== undefined;
      fill(member, value);
    } else if (kind !== "file" || value === undefined) {
      const control = member as HTMLInputElement;
      const textOf = (each: unknown) =>
        typeof each === "string" && kind !== "json" ? each : (JSON.stringify(each) ?? "");
      control.value = ("lines" in member.dataset && Array.isArray(value) ? value : [value])
        .map(textOf)
        .join("\n");
      control.setCustomValidity("");
    }
  }
}

function firstLost(wanted: unknown, held: unknown, path: string[]): string | undefined {
  if (!isRecord(wanted) || !isRecord(held))
    return JSON.stringify(wanted) === JSON.stringify(held) ? undefined : path.join(".");
  return Object.entries(wanted)
    .map(([name, value]) => firstLost(value, own(held, name), [...path, name]))
    .find(Boolean);
}
