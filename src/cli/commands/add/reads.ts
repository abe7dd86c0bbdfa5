import type { Operation } from "../../../compiler/openapi/api.ts";
import { wordsOf } from "../../../discovery/search/words.ts";

const CREDENTIAL_NAME =
  /\b(?:(?<!(?:page|next|continuation|sync|csrf|count) )tokens?|secrets?|passwords?|credentials?|(?:api|access|private|secret) keys?)(?: (?:value|get|by \w+))?$/;

/** Whether its name or its path's end says that it gives a credential. */
export function mayReturnCredential({ operationId = "", path }: Operation): boolean {
  const pathEnd =
    path
      .replace(/(?:\/\{[^{}]*\})?\/?$/, "")
      .split("/")
      .at(-1) ?? "";
  return [operationId, pathEnd].some((name) => CREDENTIAL_NAME.test(wordsOf(name).join(" ")));
}

const OWN_ACCOUNT = /\/(?:me|user|whoami|self|account|profile)\/?$/i;
const USUALLY_OPEN = /(?:health\w*|ready\w*|live\w*|ping|status|version|info|\/api|^)\/?$/i;

/** The reads that take no arguments. Those likeliest to need a credential come first. */
export function simpleReads(operations: Operation[]): Operation[] {
  const rank = ({ path, security }: Operation) =>
    security?.length === 0 || USUALLY_OPEN.test(path) ? 2 : OWN_ACCOUNT.test(path) ? 0 : 1;
  return operations
    .filter((each) => each.method === "GET" && each.hints.readOnlyHint && !each.deprecated)
    .filter((each) => !each.parameters.some(({ required }) => required) && !mayReturnCredential(each))
    .sort((a, b) => rank(a) - rank(b) || a.path.length - b.path.length);
}
