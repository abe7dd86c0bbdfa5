import { readSettings } from "./file.ts";
import { printJson, table } from "../../terminal/output.ts";
import { fieldsOf } from "../../files/yaml-text.ts";

const HASH_CHARS_SHOWN = 8;

export function listKeys({ project, json }: { project: string; json?: boolean }): void {
  const keys = Object.entries(readSettings(project).keys).map(([sha256, { name, rules }]) => ({
    name,
    sha256,
    ...rules,
    expires: rules.expires === undefined ? undefined : new Date(rules.expires).toISOString(),
    expired: (rules.expires ?? Infinity) <= Date.now() || undefined,
  }));
  if (json) return printJson({ keys });
  if (keys.length === 0)
    return console.log(`There is no key but the owner's. Make one with "postern keys create".`);
  for (const { name, sha256, ...rules } of keys)
    console.log(
      `${name} (${sha256.slice(0, HASH_CHARS_SHOWN)}…)\n${table(
        fieldsOf(rules).map((rule) => [rule]),
        "  ",
      )}`,
    );
}
