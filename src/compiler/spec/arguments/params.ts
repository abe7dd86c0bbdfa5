import { BODY_GROUP } from "../../../discovery/arguments/groups.ts";
import { hasNamedFields } from "../../../formats/http/media-type.ts";
import type { Json } from "../../../formats/json/objects.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { Serialization } from "../../../catalog/request.ts";
import type { Definitions, Schema } from "../../../formats/json-schema/schema.ts";
import type { Value } from "../../../catalog/value.ts";
import type { Operation, OperationParameter, ParameterLocation } from "../../openapi/api.ts";
import { type ObjectFields, objectFields } from "../../schema/fields.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { FixedValues } from "../auth/auth.ts";
import { checkHeaderName } from "../templates/headers-and-query.ts";

const MAX_NAMES_SHOWN = 30;

/** One place in an operation's request that takes a value: a parameter or a top-level body field. */
export interface RequestParam {
  in: ParameterLocation | "body";
  /** As on the wire. */
  name: string;
  schema: Schema;
  required: boolean;
  serialization: Serialization;
  wholeQuery?: true;
  /** The last place in the spec file that configures it, for error messages. */
  configuredAt?: SourceNode;
  /** The operator's own `required`. It applies even when the body is optional. */
  requiredByRule?: boolean;
  tightened?: true;
  /**
   * Where the spec pins another spelling of this name for every operation, such as `tenant_id` for
   * `tenantId`.
   */
  pinnedVariantAt?: SourceNode;
  rename?: string;
  default?: Json;
  hidden?: boolean;
  /** What is sent: the pinned value, or a reference to the tool's argument. */
  value?: Value;
  pinned?: true;
}

export const isOffered = (param: RequestParam): boolean => !param.hidden && !param.pinned;

/** Whether the param has a value even when the caller gives none. */
export const isFilled = (param: RequestParam): boolean =>
  param.pinned === true || param.default !== undefined;

/** The params of one operation, found by the keys that a spec file uses for them. */
export class RequestParams {
  readonly operation: Operation;
  /** Undefined where the body is not an object that is sent field by field. */
  readonly bodyFields: ObjectFields | undefined;
  all: RequestParam[];

  /** Body fields are slow to work out, so they are included only if `definitions` is given. */
  constructor(operation: Operation, fixed: FixedValues, definitions?: Definitions) {
    const { parameters, body } = operation;
    this.operation = operation;
    this.bodyFields =
      definitions && body && hasNamedFields(body.encoding)
        ? objectFields(body.schema, definitions)
        : undefined;
    this.all = [
      ...parameters.filter((parameter) => !isSentAnyway(parameter, fixed)).map(fromParameter),
      ...(this.bodyFields ? fromBodyFields(this.bodyFields) : []),
    ];
  }

  /** `key` is a name such as `limit`, or `header.X-Id` where a name alone is ambiguous. */
  named(key: string): RequestParam[] {
    const plain = this.all.filter((param) => isNamed(param, key));
    return plain.length > 0 ? plain : this.all.filter((param) => isNamed(param, withoutPlace(key, param.in)));
  }

  /** The params whose names differ from `key` only in spelling, such as `tenantId` for `tenant_id`. */
  spellingVariants(key: string): RequestParam[] {
    return this.all.filter((param) => {
      const name = withoutPlace(key, param.in);
      return !isNamed(param, name) && spellingOf(param.name) === spellingOf(name);
    });
  }

  /** Reports a key that names no param, or several. */
  oneNamed(key: string, node: SourceNode): RequestParam | undefined {
    const { label, body } = this.operation;
    const found = this.named(key);
    if (found.length === 1) return found[0];
    if (found.length > 1) {
      const choices = found.map((param) => `${param.in}.${key}`).join(" or ");
      return node.error(`"${key}" is ambiguous in ${label}. Write ${choices}.`);
    }
    if (key === BODY_GROUP && body)
      return node.error(`Only parameters and a body's top-level fields can be named here, not a whole body.`);
    const names = this.all.map(({ name }) => name);
    const advice =
      didYouMean(key, names) || ` It has: ${names.slice(0, MAX_NAMES_SHOWN).join(", ") || "none"}.`;
    return node.error(`${label} has no argument "${key}".${advice}`);
  }

  /** The param that a rule's `in` asks for, added unless it is there. Undefined where the body cannot take it. */
  add(key: string, place: RequestParam["in"], rule: SourceNode): RequestParam | undefined {
    const name = withoutPlace(key, place);
    const known = this.all.find((param) => param.in === place && isNamed(param, name));
    if (known) return known;
    if (place === "header") checkHeaderName(name, rule);
    if (place === "body" && !this.#takesFields()) return undefined;
    // An added param is a string, unless the operator gave a schema, value or default.
    const isDescribed = ["schema", "value", "default"].some((word) => rule.at(word).value !== undefined);
    const param = plainParam(place, name, isDescribed ? true : { type: "string" }, false);
    this.all.push(param);
    return param;
  }

  #takesFields(): boolean {
    const { body, method } = this.operation;
    if (!body) return method !== "GET" && method !== "HEAD";
    return this.bodyFields !== undefined || (hasNamedFields(body.encoding) && isUntyped(body.schema));
  }
}

const isNamed = (param: Pick<RequestParam, "in" | "name">, name: string): boolean =>
  param.in === "header" ? param.name.toLowerCase() === name.toLowerCase() : param.name === name;

const spellingOf = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, "");

const withoutPlace = (key: string, place: RequestParam["in"]): string =>
  key.startsWith(`${place}.`) ? key.slice(place.length + 1) : key;

const isSentAnyway = (parameter: OperationParameter, fixed: FixedValues): boolean =>
  parameter.in !== "path" && fixed[parameter.in].some(({ name }) => isNamed(parameter, name));

const isUntyped = (schema: Schema): boolean =>
  typeof schema === "boolean" || Object.keys(schema).every((keyword) => keyword === "description");

function fromParameter(parameter: OperationParameter): RequestParam {
  const { in: place, name, schema, required, wholeQuery, ...serialization } = parameter;
  return { in: place, name, schema, required, wholeQuery, serialization };
}

function fromBodyFields({ properties, required }: ObjectFields): RequestParam[] {
  return Object.entries(properties)
    .filter(([, schema]) => schema !== false)
    .map(([name, schema]) => plainParam("body", name, schema, required.includes(name)));
}

function plainParam(
  place: RequestParam["in"],
  name: string,
  schema: Schema,
  required: boolean,
): RequestParam {
  const serialization: Serialization =
    place === "header" ? { style: "simple", explode: false } : { style: "form", explode: true };
  return { in: place, name, schema, required, serialization };
}
