import { dirname, extname, resolve } from "node:path";
import type { Unstable_Config as Config, Unstable_RawEnvironment as RawEnvironment } from "wrangler";
import { PLATFORM } from "../workerd/platform.ts";
import { WORKER_MAIN } from "./template.ts";
import { readConfig } from "./read.ts";

/** Something that the Worker needs and a Wrangler config lacks. */
export interface Need {
  description: string;
  /** The list that meets the need, from the file's root. */
  path: string[];
  /** What that list gains. Without it, the list is to be empty. */
  item?: object;
}

/** Of the top level and of each environment. A config that ships another Worker has none. */
export async function unmetNeeds(file: string): Promise<Need[]> {
  const top = await readConfig(file);
  const wrangler = await import("wrangler");
  const { rawConfig } = wrangler.experimental_readRawConfig({ config: file });
  const needs = new Map<string, Need>();
  for (const env of ["", ...(top.definedEnvironments ?? [])]) {
    const config = env ? await readConfig(file, env) : top;
    if (config.main !== resolve(dirname(file), WORKER_MAIN)) continue;
    const written: RawEnvironment = (env ? rawConfig.env?.[env] : rawConfig) ?? {};
    const classes = wrangler.unstable_getDurableObjectClassNameToUseSQLiteMap(
      config.migrations,
      config.exports,
    );
    const own = [...bindingNeeds(config), ...(env ? routeNeeds(config, written) : [])];
    // An environment inherits these unless it has lists of its own, and so they are met at the top level.
    const inheritable = [...migrationNeeds(config, classes), ...ruleNeeds(config)];
    for (const need of [...own, ...inheritable]) {
      const isInEnv = env && (own.includes(need) || need.path.every((key) => key in written));
      const description = isInEnv ? `${need.description}, in env.${env}` : need.description;
      needs.set(description, {
        ...need,
        description,
        path: isInEnv ? ["env", env, ...need.path] : need.path,
      });
    }
  }
  return [...needs.values()];
}

function* bindingNeeds({ durable_objects, kv_namespaces }: Config): Generator<Need> {
  for (const [name, class_name] of Object.entries(PLATFORM.durableObjects)) {
    if (!durable_objects.bindings.some((binding) => binding.name === name))
      yield {
        description: `the Durable Object binding ${name}`,
        path: ["durable_objects", "bindings"],
        item: { name, class_name },
      };
  }
  const binding = PLATFORM.kvNamespace;
  if (!kv_namespaces.some((namespace) => namespace.binding === binding))
    yield { description: `the KV binding ${binding}`, path: ["kv_namespaces"], item: { binding } };
}

/** A migration that was deployed is never run again, so a missing class gets a new one. */
function* migrationNeeds({ migrations }: Config, classes: Map<string, boolean>): Generator<Need> {
  const missing = Object.values(PLATFORM.durableObjects).filter((name) => !classes.has(name));
  if (missing.length === 0) return;
  let version = migrations.length + 1;
  while (migrations.some(({ tag }) => tag === `v${version}`)) version++;
  yield {
    description: `a migration that creates ${missing.join(", ")}`,
    path: ["migrations"],
    item: { tag: `v${version}`, new_sqlite_classes: missing },
  };
}

function* ruleNeeds({ rules }: Config): Generator<Need> {
  for (const { type, glob } of PLATFORM.moduleRules) {
    const sameType = rules.filter((rule) => rule.type === type);
    if (sameType.some(({ globs }) => globs.some((each) => each.endsWith(`*${extname(glob)}`)))) continue;
    yield {
      description: `the ${type} module rule for ${glob}`,
      path: ["rules"],
      // Without `fallthrough`, a rule hides the later ones of its type.
      item: { type, globs: [glob], fallthrough: sameType.length > 0 },
    };
  }
}

function* routeNeeds({ route, routes }: Config, written: RawEnvironment): Generator<Need> {
  if ((route || routes?.length) && !written.route && !written.routes)
    yield { description: "routes of its own, without which it takes production's", path: ["routes"] };
}
