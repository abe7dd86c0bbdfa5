import type { Parameter, Serialization } from "../../catalog/request.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { spells } from "../../policy/reserved-names.ts";
import { ToolError } from "../core/tool-error.ts";
import { encodeUnlessReserved, namedPairs, type Pair, percentEncode, verbatim } from "./styles.ts";
import type { TemplateContext } from "./template-context.ts";

/** Keeps keys that the caller chose from standing in for what the operator fixed. */
export function refuseReserved(names: string[], reserved: string[] | undefined): void {
  const taken = reserved && names.find((name) => reserved.some((kept) => spells(name, kept)));
  if (taken !== undefined)
    throw new ToolError("invalid", `${JSON.stringify(taken.slice(0, 80))} cannot be set through this tool.`);
}

export const missing = ({ name, value }: Parameter): ToolError =>
  new ToolError("invalid", `${value.kind === "input" ? value.path.join(".") : name} is required.`);

export function encodedPairs(name: string, value: unknown, how: Serialization, reserved?: string[]): Pair[] {
  const encode = how.style === "cookie" ? verbatim : how.allowReserved ? encodeUnlessReserved : percentEncode;
  const pairs = namedPairs(name, value, how, encode);
  if (isRecord(value))
    refuseReserved(
      pairs.map(([key]) => key).filter((key) => key !== name),
      reserved,
    );
  return pairs;
}

export function parameterPairs(
  parameters: Parameter[] | undefined,
  templates: TemplateContext,
  reserved?: string[],
): Pair[] {
  return (parameters ?? []).flatMap((parameter) => {
    const value = templates.value(parameter.value);
    if (parameter.required && (value === undefined || value === null)) throw missing(parameter);
    return encodedPairs(
      parameter.name,
      value,
      parameter,
      parameter.value.kind === "input" ? reserved : undefined,
    );
  });
}

/** A pair without a name is a whole query string. */
export const formText = (pairs: Pair[]): string =>
  pairs.map(([name, value]) => (name === "" ? value : `${percentEncode(name)}=${value}`)).join("&");
