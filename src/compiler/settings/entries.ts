import type { Issuer, Key, Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../compiled.ts";
import type { Site } from "../site.ts";
import type { IssuerSpec, RulesSpec } from "./format.ts";
import { compileRules } from "./rules.ts";

type Named = RulesSpec & { name: string };

/** As they were written: the claim `ver: 2.0` is not "2". */
const textsAt = (site: Site): string[] =>
  Array.isArray(site.value) ? site.value.map((_, index) => site.at(index).text) : [site.text];

/** Compiles keys, certificates and issuers. They share their names, since an upstream may be told the name. */
export class Entries {
  /** Those compiled so far, each with its place in the file. */
  readonly all: (Key & { site: Site })[] = [];
  readonly #names = new Set(["owner", "anonymous"]);
  readonly #rateLimit: Rules["rateLimit"];
  readonly #servers: CompiledServer[] | undefined;

  constructor(rateLimit: Rules["rateLimit"], servers: CompiledServer[] | undefined) {
    this.#rateLimit = rateLimit;
    this.#servers = servers;
  }

  byHash(written: (Named & { sha256: string })[], list: Site, what: string): Record<string, Key> {
    const entries: Record<string, Key> = {};
    for (const [index, { sha256, ...named }] of written.entries()) {
      const hash = sha256.toLowerCase().replaceAll(":", "");
      const twin = entries[hash];
      if (twin) list.at(index, "sha256").error(`This is the same ${what} as "${twin.name}".`);
      entries[hash] = this.#entry(named, list.at(index));
    }
    return entries;
  }

  issuer(written: IssuerSpec, site: Site): Issuer {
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
    if (audience.length === 0) site.at("audience").error("audience is empty, so no JWT could be used.");
    for (const name of Object.keys(varsFromClaims).filter((each) => Object.hasOwn(named.vars ?? {}, each)))
      site.at("varsFromClaims", name).error(`The variable "${name}" is also under vars. Keep one of them.`);
    return {
      ...this.#entry(named, site),
      issuer,
      audience,
      jwks,
      header: header?.toLowerCase(),
      subject,
      claims: Object.fromEntries(Object.keys(claims).map((name) => [name, textsAt(site.at("claims", name))])),
      varsFromClaims,
    };
  }

  #entry({ name, ...rules }: Named, site: Site): Key {
    if (this.#names.has(name)) site.at("name").error(`The name "${name}" is taken.`);
    this.#names.add(name);
    const entry = { name, rules: compileRules(rules, site, this.#rateLimit, this.#servers) };
    this.all.push({ ...entry, site });
    return entry;
  }
}
