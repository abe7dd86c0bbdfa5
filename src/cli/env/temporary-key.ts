import type { Project } from "../../compiler/project.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { CliError } from "../terminal/error.ts";
import { hashOfKey } from "./key.ts";

/** Only a key's hash is on file, so this build gets a second key with the same name and rules. */
export function temporaryKeyFor({ settings }: Project, name: string, owner: string): string {
  const keys = Object.values(settings.keys);
  const original = keys.find((key) => key.name === name);
  if (!original)
    throw new CliError(
      `There is no key "${name}" in postern.yaml.${didYouMean(
        name,
        keys.map((key) => key.name),
      )}`,
    );
  const key = hashOfKey(`${owner} ${name}`);
  settings.keys[hashOfKey(key)] = original;
  return key;
}
