import type { Parameter, RequestPlan } from "../../../catalog/request.ts";
import { requestsOf } from "../../../catalog/tool.ts";
import { referencesIn, type Value } from "../../../catalog/value.ts";
import { allToolsOf, type CompiledServer } from "../../../compiler/types/compiled.ts";
import { hostOf, isHttpsOrLoopback } from "../../../formats/http/hosts.ts";
import type { Login } from "../../documents/download.ts";
import type { Vars } from "../../env/vars.ts";

/** The credential that a server's reads send, if its secrets are set here and bound to the host of `source`. */
export function loginFor(source: URL, { info, tools }: CompiledServer, vars: Vars): Login | undefined {
  if (!isHttpsOrLoopback(source)) return undefined;

  function textOf(value: Value | string): string | undefined {
    if (typeof value === "string") return value;
    if (value.kind === "env") return vars[value.name];
    if (value.kind === "text") {
      const parts = value.parts.map(textOf);
      return parts.includes(undefined) ? undefined : parts.join("");
    }
    if (value.kind !== "secret") return undefined;
    const binding = info.secrets[value.name];
    return binding?.hosts.includes(hostOf(source)) && !binding.perCaller ? vars[value.name] : undefined;
  }

  const secretsIn = (parameters: Parameter[] = []): [string, string][] =>
    parameters.flatMap(({ name, value }) => {
      const text = referencesIn(value).some(({ kind }) => kind === "secret") && textOf(value);
      return text ? [[name, text]] : [];
    });

  function loginOf({ headers, query, cookies, authorization }: RequestPlan): Login | undefined {
    const sent = secretsIn(headers).map(([name, text]) => [name.toLowerCase(), text]);
    const cookie = secretsIn(cookies).map((pair) => pair.join("="));
    if (cookie.length > 0) sent.push(["cookie", cookie.join("; ")]);
    const pair =
      authorization?.kind === "basic" &&
      textOf({ kind: "text", parts: [...authorization.username, ":", ...authorization.password] });
    if (pair) sent.push(["authorization", `Basic ${Buffer.from(pair).toString("base64")}`]);
    // `fetch` would refuse any other text, and quote it in its error.
    const legal = sent.filter(([, text = ""]) => !/[^ -~]/.test(text));
    const inQuery = secretsIn(query);
    return legal.length + inQuery.length > 0
      ? { headers: Object.fromEntries(legal), query: Object.fromEntries(inQuery) }
      : undefined;
  }

  // A read's credential is likely to have the fewest rights.
  const readsFirst = allToolsOf({ tools }).sort(
    (a, b) => Number(b.annotations.readOnlyHint) - Number(a.annotations.readOnlyHint),
  );
  return readsFirst.values().flatMap(requestsOf).map(loginOf).find(Boolean);
}
