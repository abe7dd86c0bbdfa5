import { compile, type JSONValue, TreeInterpreter } from "@jmespath-community/jmespath";
import { BoundedMap } from "../bounded-map.ts";
import { Failure } from "../call/failure.ts";
import { type ExactNumber, isExactNumber, mapScalars } from "../json/exact.ts";
import type { JsonBody } from "./json-body.ts";

const expressions = new BoundedMap<string, ReturnType<typeof compile>>(500);

/** JMESPath knows only doubles, so while it runs each exact number has a double that stands in for it. */
let standIns = new Map<number, ExactNumber>();

const restored = (value: unknown): unknown =>
  standIns.size === 0 ? value : mapScalars(value, (scalar) => standIns.get(scalar as number) ?? scalar);

const toString = TreeInterpreter.runtime._functionTable.to_string;
if (toString)
  toString._func = ([value]) => (typeof value === "string" ? value : JSON.stringify(restored(value)));

/** The operator's JMESPath expression, applied to a response. */
export function select(expression: string, { value, hasExactNumbers }: JsonBody): unknown {
  try {
    const data = hasExactNumbers ? withStandIns(value) : value;
    const selected = TreeInterpreter.search(
      expressions.remember(expression, () => compile(expression)),
      data as JSONValue,
    );
    return restored(selected ?? null);
  } catch {
    // The library's message may quote the response, and so what `select` was meant to leave out.
    throw new Failure(
      "bad_response",
      "The API's response does not have the shape that this tool selects from.",
    );
  } finally {
    standIns = new Map();
  }
}

/** Stand-ins are distinct and keep their order, so that filters and sorts still work on 64-bit ids. */
function withStandIns(value: unknown): unknown {
  const taken = new Set<unknown>();
  const exact = new Map<string, ExactNumber>();
  mapScalars(value, (scalar) =>
    isExactNumber(scalar)
      ? exact.set(scalar.rawJSON, scalar)
      : typeof scalar === "number" && taken.add(scalar),
  );

  const byText = new Map<string, number>();
  let previous = -Number.MAX_VALUE;
  for (const number of [...exact.values()].sort(ascending)) {
    let standIn = Math.max(Math.min(Number(number.rawJSON), Number.MAX_VALUE / 2), previous);
    while (taken.has(standIn)) standIn += Math.abs(standIn) * Number.EPSILON || Number.MIN_VALUE;
    taken.add((previous = standIn));
    standIns.set(standIn, number);
    byText.set(number.rawJSON, standIn);
  }
  return mapScalars(value, (scalar) => (isExactNumber(scalar) ? byText.get(scalar.rawJSON) : scalar));
}

function ascending({ rawJSON: a }: ExactNumber, { rawJSON: b }: ExactNumber): number {
  return Number(a) - Number(b) || (a < b ? -1 : 1) * (a.startsWith("-") ? -1 : 1);
}
