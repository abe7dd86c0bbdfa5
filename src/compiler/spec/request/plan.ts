import type { BodyFormat, Parameter, RequestPlan } from "../../../catalog/request.ts";
import { spells } from "../../../policy/reserved-names.ts";
import type { Template, Value } from "../../../catalog/value.ts";
import type { Operation } from "../../openapi/api.ts";
import type { FixedValues } from "../auth/auth.ts";
import { isOffered, type RequestParam } from "../arguments/params.ts";

const JSON_BODY: BodyFormat = { mediaType: "application/json", encoding: "json" };

interface PlanOptions extends Pick<RequestPlan, "limits"> {
  baseUrl: Template;
  fixed: FixedValues;
  params: RequestParam[];
  wholeBody?: Value;
}

/** A hidden argument's default is still sent. */
const valueOf = (param: RequestParam): Value | undefined =>
  param.value ?? (param.default === undefined ? undefined : { kind: "literal", value: param.default });

const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** The request for an operation whose params have their values. */
export function planOperation(
  operation: Operation,
  { baseUrl, fixed, params, wholeBody, limits }: PlanOptions,
): RequestPlan {
  const parametersIn = (place: RequestParam["in"]): Parameter[] =>
    params.flatMap((param) => {
      const value = param.in === place ? valueOf(param) : undefined;
      return value ? { name: param.wholeQuery ? "" : param.name, ...param.serialization, value } : [];
    });
  const inPath = parametersIn("path");
  const isTaken = (name: string) => [...params, ...fixed.query].some((other) => other.name === name);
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
    reserved: reservedNames(params, { ...fixed, query: [...fixedQuery, ...fixed.query] }),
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
        accepts: body.accepts,
        withFiles: body.withFiles,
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

/**
 * The names that a caller may not send. Many frameworks merge path, query and body parameters, so a name that
 * is pinned in one is reserved in all.
 */
function reservedNames(params: RequestParam[], fixed: FixedValues): RequestPlan["reserved"] {
  const kept = params.filter((param) => !isOffered(param) && param.in !== "header");
  const names = [...kept, ...fixed.query, ...fixed.cookie].map(({ name }) => name);
  const reservedIn = (place: RequestParam["in"]) => {
    const offered = params.filter((param) => param.in === place && isOffered(param));
    return ifAny([
      ...names.filter((name) => !offered.some((param) => spells(param.name, name))),
      ...offered.filter(isBoundedParameter).map(({ name }) => name),
    ]);
  };
  const reserved = { query: reservedIn("query"), cookie: reservedIn("cookie"), body: reservedIn("body") };
  return Object.values(reserved).some(Boolean) ? reserved : undefined;
}

/**
 * A param with the operator's own schema. An exploded object could send the same name, and so get around that
 * schema.
 */
const isBoundedParameter = ({ in: place, tightened, serialization }: RequestParam): boolean =>
  tightened === true && place !== "body" && serialization.style !== "deepObject";
