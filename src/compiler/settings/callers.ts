import type { ClaimRules, Issuer, Key, Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../types/compiled.ts";
import type { SourceNode } from "../source/source-node.ts";
import type { ClaimRulesSpec, IssuerSpec, RulesSpec } from "./format.ts";
import { compileRules } from "./rules.ts";

type Named = RulesSpec & { name: string };

/** As they were written: the claim `ver: 2.0` is not "2". */
function claimValuesAt(entry: SourceNode, name: string): string[] {
  const node = entry.at("claims", name);
  const { texts } = node;
  if (texts.length === 0) node.error(`The claim ${name} has no values, so nobody could fit.`);
  // Those whom it misses would get the rules of a later entry.
  for (const text of name === "email" ? texts.filter((each) => /^@|[\s,;]|^[^@*]*$/.test(each)) : [])
    node.warn(`"${text}" matches no email address. Write a list, as in [ada@example.com, "*@example.org"].`);
  return texts;
}

/**
 * Compiles keys, certificates and issuers. Names are unique across those and providers, since `{{caller.name}}` can
 * identify a caller to the API.
 */
export class Callers {
  readonly #names = new Set(["owner", "anonymous"]);
  readonly #rateLimit: Rules["rateLimit"];
  readonly #servers: CompiledServer[] | undefined;

  constructor(rateLimit: Rules["rateLimit"], servers: CompiledServer[] | undefined) {
    this.#rateLimit = rateLimit;
    this.#servers = servers;
  }

  byHash(written: (Named & { sha256: string })[], list: SourceNode, what: string): Record<string, Key> {
    const entries: Record<string, Key> = {};
    for (const [index, { sha256, ...named }] of written.entries()) {
      const hash = sha256.toLowerCase().replaceAll(":", "");
      const existing = entries[hash];
      if (existing) list.at(index, "sha256").error(`This is the same ${what} as "${existing.name}".`);
      entries[hash] = this.#entry(named, list.at(index));
    }
    return entries;
  }

  issuer(
    { name, issuer, audience, jwks, header, subject = "sub", ...rules }: IssuerSpec,
    node: SourceNode,
  ): Issuer {
    if (audience.length === 0) node.at("audience").error("audience is empty, so no JWT could be used.");
    this.takeName(name, node);
    return {
      name,
      ...this.withClaims(rules, node),
      issuer,
      audience,
      jwks,
      header: header?.toLowerCase(),
      subject,
    };
  }

  withClaims({ claims = {}, varsFromClaims = {}, ...rules }: ClaimRulesSpec, node: SourceNode): ClaimRules {
    for (const name of Object.keys(varsFromClaims).filter((each) => Object.hasOwn(rules.vars ?? {}, each)))
      node.at("varsFromClaims", name).error(`The variable "${name}" is also under vars. Keep one of them.`);
    return {
      rules: compileRules(rules, node, this.#rateLimit, this.#servers),
      claims: Object.fromEntries(Object.keys(claims).map((name) => [name, claimValuesAt(node, name)])),
      varsFromClaims,
    };
  }

  takeName(name: string, node: SourceNode): void {
    if (this.#names.has(name)) node.at("name").error(`The name "${name}" is taken.`);
    this.#names.add(name);
  }

  #entry({ name, ...rules }: Named, node: SourceNode): Key {
    this.takeName(name, node);
    return { name, rules: compileRules(rules, node, this.#rateLimit, this.#servers) };
  }
}
