import { referencesAmong } from "./oauth-client.ts";
import type { PagingPlan } from "./paging.ts";
import { type Reference, referencesIn, type Template, type Value } from "./value.ts";

/** OpenAPI's styles, Swagger 2.0's `tsv` as `tabDelimited`, and `json` for a parameter with JSON `content`. */
export type Style =
  | "simple"
  | "label"
  | "matrix"
  | "form"
  | "spaceDelimited"
  | "pipeDelimited"
  | "tabDelimited"
  | "deepObject"
  | "cookie"
  | "json";

export interface Serialization {
  style: Style;
  explode: boolean;
  allowReserved?: true;
  /** In a path: the value may hold slashes. */
  multiSegment?: true;
  /** At the end of a path: the value may be empty. */
  mayBeEmpty?: true;
  /** In a path: the value stands inside an OData string literal, where an apostrophe is doubled. */
  isQuoted?: true;
  /** How each list inside the list is joined, which only Swagger 2.0 can say. */
  innerLists?: Serialization;
  /** An object goes as JSON under the parameter's name, rather than exploding into names of the caller's choosing. */
  keepsName?: true;
}

export interface Parameter extends Serialization {
  /** As on the wire. Empty for a value that is the whole query string. */
  name: string;
  value: Value;
  /** An absent argument refuses the call, as it always does in a path. */
  required?: true;
  /** It comes from `api.auth`, so its value is a credential whatever it is called. */
  credential?: true;
}

/** How one top-level field of a form or multipart body is sent. Without a style, a list repeats it and an object is JSON. */
export interface FieldEncoding extends Partial<Serialization> {
  /** Of the part, in a multipart body. */
  contentType?: string;
  /** The argument is a file, or a list of files. */
  binary?: true;
  /** The types and ranges that a file may have, where the document names more than one type. */
  accepts?: string[];
}

export interface BodyFormat {
  /** The `Content-Type` to send; never a range such as `image/*`. */
  mediaType: string;
  /** `jsonLines` sends each item of an array on a line. `bytes` sends a file. */
  encoding: "json" | "jsonLines" | "form" | "multipart" | "text" | "bytes";
  fields?: Record<string, FieldEncoding>;
  /** For every field that `fields` does not name. */
  otherFields?: FieldEncoding;
  /** For `bytes`, as for a field. */
  accepts?: string[];
  /** The multipart format of a JSON body, for a call that gives a file. Text in `alsoInJson` is no file. */
  withFiles?: BodyFormat & { alsoInJson: string[] };
}

/** An `Authorization` header that takes more than a template. Keys and bearer tokens are plain parameters. */
export type Authorization =
  | { kind: "basic"; username: Template; password: Template }
  | {
      kind: "clientCredentials";
      clientId: Template;
      clientSecret: Template;
      tokenUrl: Template;
      scopes: string[];
      audience?: string;
    };

export interface HttpLimits {
  timeoutMs: number;
  maxResponseBytes: number;
  followRedirects: number;
  /** Only a 307 or 308 within the origin is followed, which asks for the same request again. */
  onlyResends?: true;
  /** The document declares a redirect, so one to another host is a download even without a signature. */
  expectsRedirect?: true;
  allowInsecureHttp: boolean;
}

/** Everything needed to turn valid arguments into one upstream request. */
export interface RequestPlan {
  method: string;
  /** Scheme, host, port and any base path, with no query. It holds no `input` and no `secret`. */
  baseUrl: Template;
  /** Follows the base URL: empty, or starting with a slash. Strings are sent as written. */
  path: (string | Parameter)[];
  /** The routes of other operations, which the arguments must not make of `path`. */
  otherRoutes?: string[];
  query?: Parameter[];
  /** These win over the `Accept`, `Content-Type` and `User-Agent` that the Worker would send. */
  headers?: Parameter[];
  cookies?: Parameter[];
  /** With `orEmptyObject`, `{}` is sent where `value` is absent. */
  body?: BodyFormat & { value: Value; orEmptyObject?: true };
  accept?: string;
  authorization?: Authorization;
  /**
   * Names that the operator pinned, hid or configured. A key of the caller's choosing (in an exploded
   * object, or in a body's `rest`) is refused when it spells one of them in any way.
   */
  reserved?: { query?: string[]; cookie?: string[]; body?: string[] };
  limits: HttpLimits;
  /** Only of a read. Without it, a response may still name its next page. */
  paging?: PagingPlan | "off";
}

/** Every value that goes into the request itself. A client's credentials go to its token host instead. */
export function valuesOf({
  baseUrl,
  path,
  query = [],
  headers = [],
  cookies = [],
  body,
  authorization,
}: RequestPlan): Value[] {
  const parameters = [...path, ...query, ...headers, ...cookies].filter((part) => typeof part !== "string");
  const basic = authorization?.kind === "basic" ? [...authorization.username, ...authorization.password] : [];
  return [
    { kind: "text", parts: [...baseUrl, ...basic] },
    ...parameters.map(({ value }) => value),
    ...(body ? [body.value] : []),
  ];
}

/** The references in the request for an OAuth token, if the plan has one. */
export function tokenReferences({ authorization: client }: RequestPlan): Reference[] {
  if (client?.kind !== "clientCredentials") return [];
  return referencesAmong(client.clientId, client.clientSecret, client.tokenUrl);
}

/** Every reference that a call fills in: the request's own, and then those of the request for its token. */
export const referencesOf = (plan: RequestPlan): Reference[] => [
  ...valuesOf(plan).flatMap(referencesIn),
  ...tokenReferences(plan),
];

/** The secrets that a call fills in, each once. */
export const secretNamesIn = (plan: RequestPlan): string[] => [
  ...new Set(referencesOf(plan).flatMap((each) => (each.kind === "secret" ? each.name : []))),
];
