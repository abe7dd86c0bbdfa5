import type { BodyFormat, Serialization } from "../../catalog/request.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import type { Hints, OutputPlan } from "../../catalog/tool.ts";
import type { Place } from "../source/problems.ts";

/** An OpenAPI document of any version, with everything inherited, referenced or defaulted worked out. */
export interface Api {
  title?: string;
  version?: string;
  description?: string;
  /** The server of the document as a whole. It may be relative. */
  serverUrl?: string;
  operations: Operation[];
  skipped: SkippedOperation[];
  securitySchemes: Map<string, SecurityScheme>;
  /** What the operations' schemas refer to. */
  definitions: Map<string, Schema>;
}

/** Enough to tell whether a spec's `expose` or `operation` means this one. */
export interface OperationIdentity {
  /** `"GET /path"`, with the path as the document wrote it. */
  label: string;
  method: string;
  path: string;
  operationId?: string;
  tags: string[];
}

export interface SkippedOperation extends OperationIdentity {
  reason: string;
}

export interface Operation extends OperationIdentity {
  /** Legal, unique in the document, and the same when other operations are added. */
  toolName: string;
  summary?: string;
  description?: string;
  deprecated: boolean;
  hints: Hints;
  /** The hints that the document or the spec gave. The others follow from the method and the names. */
  stated: Partial<Hints>;
  /** The nearest server, its variables filled in and no slash at its end. It may be relative, or absent. */
  serverUrl?: string;
  /** The pairs that the document wrote into the server's URL. */
  serverQuery: [name: string, value: string][];
  /** The path to request, without any `#fragment` or `?query` that the document wrote into it. */
  pathParts: (string | { parameter: string })[];
  /** Query pairs that the document wrote into the path. */
  fixedQuery: [name: string, value: string][];
  /** Without the headers that OpenAPI ignores or that only the transport may set. */
  parameters: OperationParameter[];
  body?: OperationBody;
  accept?: string;
  output: Pick<OutputPlan, "declaredHeaders" | "expectsJson">;
  expectsRedirect: boolean;
  /** Alternatives, each of which needs all its schemes (name to scopes). Undefined where none is declared. */
  security?: Record<string, string[]>[];
  /** Only search mode and the checks of `select` need it, so it is read on demand. */
  result(): DeclaredResult;
  outlineResponse(): ResponseOutline;
  /** Finding the line is slow, so ask only to report a problem. */
  place(): Place;
}

/** A response's schema as the document wrote it, if it has one. */
export interface DeclaredResult {
  schema: unknown;
  resolve(ref: string): unknown;
}

/** Where a response has lists and scalars, as the keys that lead to each. */
export interface ResponseOutline {
  lists: string[][];
  scalars: string[][];
  /** In lower case. */
  headers: string[];
  /** From `x-ms-pageable`. */
  pageable?: { records: string; nextLink?: string };
}

export type ParameterLocation = "path" | "query" | "header" | "cookie";

export interface OperationParameter extends Serialization {
  name: string;
  in: ParameterLocation;
  required: boolean;
  /** Carries the parameter's description. */
  schema: Schema;
  /** OpenAPI 3.2's `in: querystring`: the value is the whole query, so its name is not sent. */
  wholeQuery?: true;
}

export interface OperationBody extends BodyFormat {
  required: boolean;
  /** Of the argument: a string for `text`, a file for `bytes`. Carries the body's description. */
  schema: Schema;
}

export type SecurityScheme =
  | { kind: "apiKey"; in: "header" | "query" | "cookie"; name: string }
  /** `scheme` is in lower case: `basic`, `bearer`, ... */
  | { kind: "http"; scheme: string }
  /** OAuth 2 or OpenID Connect. `tokenUrl` is that of a client credentials flow. */
  | { kind: "oauth"; tokenUrl?: string; authorizationCode?: { authorizationUrl?: string; tokenUrl?: string } }
  | { kind: "unsupported"; type: string };
