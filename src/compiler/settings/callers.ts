import type { Issuer, Key, Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../types/compiled.ts";
import type { SourceNode } from "../source/source-node.ts";
import type { IssuerSpec, RulesSpec } from "./format.ts";
import { compileRules } from "./rules.ts";

type Named = RulesSpec & { name: string };

/** As they were written: the claim `ver: 2.0` is not "2". */
const textsAt = (node: SourceNode): string[] =>
  Array.isArray(node.value) ? node.value.map((_, index) => node.at(index).text) : [node.text];

/**
 * Compiles keys, certificates and issuers. Names are unique across all three, since `{{caller.name}}` can
 * identify a caller to the API.
 */
export class Callers {
  /** Those compiled so far, each with its place in the file. */
  readonly all: (Key & { node: SourceNode })[] = [];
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

  issuer(written: IssuerSpec, node: SourceNode): Issuer {
    const {
      issuer,
      audience,
      jwks,
      header,
      subject = "sub",
      claims = {},
      varsFromClaims = {},
      ...named
    } = written;
    if (audience.length === 0) node.at("audience").error("audience is empty, so no JWT could be used.");
    for (const name of Object.keys(varsFromClaims).filter((each) => Object.hasOwn(named.vars ?? {}, each)))
      node.at("varsFromClaims", name).error(`The variable "${name}" is also under vars. Keep one of them.`);
    return {
      ...this.#entry(named, node),
      issuer,
      audience,
      jwks,
      header: header?.toLowerCase(),
      subject,
      claims: Object.fromEntries(Object.keys(claims).map((name) => [name, textsAt(node.at("claims", name))])),
      varsFromClaims,
    };
  }

  #entry({ name, ...rules }: Named, node: SourceNode): Key {
    if (this.#names.has(name)) node.at("name").error(`The name "${name}" is taken.`);
    this.#names.add(name);
    const entry = { name, rules: compileRules(rules, node, this.#rateLimit, this.#servers) };
    this.all.push({ ...entry, node });
    return entry;
  }
}
