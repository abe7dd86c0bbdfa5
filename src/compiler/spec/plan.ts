import type { BodyFormat, Parameter, RequestPlan } from "../../catalog/request.ts";
import { spells } from "../../policy/reserved-names.ts";
import type { Template, Value } from "../../catalog/value.ts";
import type { Operation } from "../openapi/api.ts";
import type { Fixed } from "./auth.ts";
import { isOffered, type Slot } from "./slots.ts";

const JSON_BODY: BodyFormat = { mediaType: "application/json", encoding: "json" };

interface Parts extends Pick<RequestPlan, "limits"> {
  baseUrl: Template;
  fixed: Fixed;
  slots: Slot[];
  wholeBody?: Value;
}

/** A hidden argument's default is still sent. */
const valueOf = (slot: Slot): Value | undefined =>
  slot.value ?? (slot.default === undefined ? undefined : { kind: "literal", value: slot.default });

const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** The request for an operation whose slots have their values. */
export function planOperation(
  operation: Operation,
  { baseUrl, fixed, slots, wholeBody, limits }: Parts,
): RequestPlan {
  const parametersIn = (place: Slot["in"]): Parameter[] =>
    slots.flatMap((slot) => {
      const value = slot.in === place ? valueOf(slot) : undefined;
      return value ? { name: slot.wholeQuery ? "" : slot.name, ...slot.serialization, value } : [];
    });
  const inPath = parametersIn("path");
  const isTaken = (name: string) => [...slots, ...fixed.query].some((other) => other.name === name);
  const serverQuery = operation.serverQuery.filter(
    ([name]) => baseUrl[0] === operation.serverUrl && !isTaken(name),
  );
  const fixedQuery = [...serverQuery, ...operation.fixedQuery].map(([name, value]): Parameter => ({
    name,
    style: "form",
    explode: true,
    value: { kind: "literal", value },
  }));

  return {
    method: operation.method,
    baseUrl,
    path: operation.pathParts.flatMap<string | Parameter>((part) =>
      typeof part === "string" ? part : (inPath.find(({ name }) => name === part.parameter) ?? []),
    ),
    query: ifAny([...fixedQuery, ...parametersIn("query"), ...fixed.query]),
    headers: ifAny([...parametersIn("header"), ...fixed.header]),
    cookies: ifAny([...parametersIn("cookie"), ...fixed.cookie]),
    body: bodyOf(operation, parametersIn("body"), wholeBody),
    accept: operation.accept,
    authorization: fixed.authorization,
    reserved: reservedNames(slots, { ...fixed, query: [...fixedQuery, ...fixed.query] }),
    limits,
  };
}

function bodyOf({ body }: Operation, fields: Parameter[], wholeBody: Value | undefined): RequestPlan["body"] {
  if (!body && fields.length === 0) return undefined;
  const format = body
    ? {
        mediaType: body.mediaType,
        encoding: body.encoding,
        fields: body.fields,
        otherFields: body.otherFields,
      }
    : JSON_BODY;
  if (wholeBody && fields.length === 0) return { ...format, value: wholeBody };
  const value: Value = {
    kind: "object",
    fields: fields.map(({ name, value }) => [name, value]),
    rest: wholeBody,
    ...(!body?.required && { optional: true }),
  };
  return { ...format, value };
}

/** Many frameworks pour the path, query and body into one bag, so a name kept in one is kept in all. */
function reservedNames(slots: Slot[], fixed: Fixed): RequestPlan["reserved"] {
  const kept = slots.filter((slot) => !isOffered(slot) && slot.in !== "header");
  const names = [...kept, ...fixed.query, ...fixed.cookie].map(({ name }) => name);
  const reservedIn = (place: Slot["in"]) => {
    const offered = slots.filter((slot) => slot.in === place && isOffered(slot));
    return ifAny([
      ...names.filter((name) => !offered.some((slot) => spells(slot.name, name))),
      ...offered.filter(isBoundedParameter).map(({ name }) => name),
    ]);
  };
  const reserved = { query: reservedIn("query"), cookie: reservedIn("cookie"), body: reservedIn("body") };
  return Object.values(reserved).some(Boolean) ? reserved : undefined;
}

/** An exploded object beside it could send its name again, with a value that the operator's schema never saw. */
const isBoundedParameter = ({ in: place, tightened, serialization }: Slot): boolean =>
  tightened === true && place !== "body" && serialization.style !== "deepObject";
