import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { PACKAGE_DIR } from "../../compiler/package.ts";

/** The comment by which an editor finds the JSON Schema of `file`. */
export function schemaHint(projectDir: string, file: string, schema: "spec" | "postern" | "test"): string {
  const home = realpathSync(projectDir) === PACKAGE_DIR ? "." : "node_modules/postern";
  const path = posix.relative(`/${posix.dirname(file)}`, `/${home}/schemas/${schema}.schema.json`);
  return `# yaml-language-server: $schema=${path}`;
}
