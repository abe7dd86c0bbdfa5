import { PLATFORM } from "../workerd/platform.ts";
import { tomlValue } from "./toml.ts";

export const WORKER_DIR = "worker";
export const WORKER_MAIN = `.postern/${WORKER_DIR}/index.js`;

/** Wrangler's environments inherit neither bindings nor variables, so each spells them out. */
function bindings(environment: string, prefix = ""): string {
  const objects = Object.entries(PLATFORM.durableObjects).map(
    ([name, className]) => `  { name = "${name}", class_name = "${className}" },`,
  );
  return `[${prefix}vars]
POSTERN_ENVIRONMENT = "${environment}"

[${prefix}durable_objects]
bindings = [
${objects.join("\n")}
]

# The first deploy creates the namespace.
[[${prefix}kv_namespaces]]
binding = "${PLATFORM.kvNamespace}"`;
}

const rules = PLATFORM.moduleRules.map(
  ({ type, glob }) => `  ${tomlValue({ type, globs: [glob], fallthrough: false })},`,
);

export const wranglerConfig = (name: string): string => `name = "${name}"
main = "${WORKER_MAIN}"
compatibility_date = "${PLATFORM.compatibilityDate}"
compatibility_flags = [
${PLATFORM.compatibilityFlags.map((flag) => `  "${flag}",`).join("\n")}
]

# A preview URL would keep an old version, and the keys built into it, in service.
preview_urls = false

# The build's files ship as they are, since the Worker loads its catalog piece by piece.
no_bundle = true
find_additional_modules = true
rules = [
${rules.join("\n")}
]

[build]
command = "npm run --silent postern -- build"
watch_dir = ["specs", "postern.yaml"]

[observability]
enabled = true
# A query may hold a session's id or an OAuth code.
redact_query_string = true

[[migrations]]
tag = "v1"
new_sqlite_classes = ${tomlValue(Object.values(PLATFORM.durableObjects))}

${bindings("production")}
`;

export const environmentConfig = (environment: string): string => `
# A Worker of its own, with its own secrets and data: wrangler deploy --env ${environment}
[env.${environment}]
# Without this line it would inherit production's routes, and take its domain.
routes = []

${bindings(environment, `env.${environment}.`)}`;
