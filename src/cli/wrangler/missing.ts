import { extname } from "node:path";
import type { Unstable_Config as Config, Unstable_RawEnvironment as RawEnvironment } from "wrangler";
import { PLATFORM } from "../workerd/platform.ts";
import { type PosternWorker, posternWorkersIn } from "./workers.ts";

/** Something that the Worker needs and a Wrangler config lacks. */
export interface MissingConfig {
  description: string;
  /** The path of the list to change, from the file's root. */
  path: string[];
  /** The item to add. Without one, an empty list is written. */
  item?: object;
}

/** Checks the top level and each environment. One that ships another Worker is skipped. */
export const missingConfig = async (file: string): Promise<MissingConfig[]> =>
  missingFrom(file, await posternWorkersIn(file));

export async function missingFrom(file: string, workers: PosternWorker[]): Promise<MissingConfig[]> {
  const wrangler = await import("wrangler");
  const { rawConfig } = wrangler.experimental_readRawConfig({ config: file });
  const needs = new Map<string, MissingConfig>();
  for (const { env, config, isLibrary } of workers) {
    const written: RawEnvironment = (env ? rawConfig.env?.[env] : rawConfig) ?? {};
    const classes = wrangler.unstable_getDurableObjectClassNameToUseSQLiteMap(
      config.migrations,
      config.exports,
    );
    const own = [...missingBindings(config), ...(env && !isLibrary ? missingRoutes(config, written) : [])];
    // An environment inherits these unless it has lists of its own, so they are added at the top level.
    const inheritable = [...missingMigrations(config, classes), ...(isLibrary ? [] : missingRules(config))];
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

function* missingBindings({ durable_objects, kv_namespaces }: Config): Generator<MissingConfig> {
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
function* missingMigrations({ migrations }: Config, classes: Map<string, boolean>): Generator<MissingConfig> {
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

function* missingRules({ rules }: Config): Generator<MissingConfig> {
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

function* missingRoutes({ route, routes }: Config, written: RawEnvironment): Generator<MissingConfig> {
  if ((route || routes?.length) && !written.route && !written.routes)
    yield { description: "routes of its own, without which it takes production's", path: ["routes"] };
}
