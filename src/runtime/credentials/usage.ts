import type { RequestPlan } from "../../catalog/request.ts";
import { referencesIn, type Value } from "../../catalog/value.ts";
import { isCredentialParameter } from "../../policy/redaction/recognise.ts";
import { memoized } from "../platform/memoized.ts";

/** Where a plan puts credentials. */
interface CredentialUse {
  /** Of the headers, parameters and fields that carry one. In a path, the segment before it: `/hooks/`. */
  names: Set<string>;
  /** The headers of the MCP request that are sent as one. Any other forwarded header is data. */
  requestHeaders: Set<string>;
}

export const credentialUseOf = memoized(findUse);

function findUse({ path, query = [], headers = [], cookies = [], body, authorization }: RequestPlan) {
  const use: CredentialUse = { names: new Set(), requestHeaders: new Set() };
  function visit(name: string, value: Value, isCredential = false): void {
    if (value.kind === "object") return value.fields.forEach((field) => visit(...field));
    if (value.kind === "array") return value.items.forEach((item) => visit(name, item));
    for (const reference of referencesIn(value)) {
      const isForwarded =
        reference.kind === "requestHeader" &&
        (isCredential || [name, reference.name].some(isCredentialParameter));
      if (isForwarded) use.requestHeaders.add(reference.name);
      if (isForwarded || reference.kind === "secret") use.names.add(name);
    }
  }

  for (const { name, value, credential } of [...query, ...headers, ...cookies])
    visit(name, value, credential);
  for (const [index, part] of path.entries()) {
    const before = path[index - 1];
    if (typeof part !== "string")
      visit((typeof before === "string" && /\/[^/]+\/$/.exec(before)?.[0]) || "", part.value);
  }
  if (body) visit("", body.value);
  if (authorization?.kind === "clientCredentials")
    visit("client_secret", { kind: "text", parts: authorization.clientSecret });
  if (authorization?.kind === "basic") {
    const { username, password } = authorization;
    // Some APIs take a key as the user name, with an empty or fixed password.
    const hasPassword = password.some((part) => typeof part !== "string");
    visit("authorization", { kind: "text", parts: hasPassword ? password : username });
  }
  return use;
}
