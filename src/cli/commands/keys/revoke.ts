import { didYouMean } from "../../../formats/text/nearest.ts";
import { KEY_PREFIX } from "../../../catalog/settings.ts";
import { adminAt } from "../../client/admin.ts";
import { deploymentUrlOf } from "../../client/deployment.ts";
import { CliError } from "../../terminal/error.ts";
import { hashOfKey } from "../../env/key.ts";
import { withoutKey } from "./edit.ts";
import { editSettings, readSettings } from "./file.ts";
import { lock } from "../../files/lock.ts";
import { posternCommand, printSteps } from "../../terminal/next-steps.ts";
import { printJson } from "../../terminal/output.ts";
import type { VarSources } from "../../env/vars.ts";
import { valueAt } from "../../../compiler/source/source.ts";

export async function revokeKey(
  which: string,
  options: VarSources & { url?: string; json?: boolean },
): Promise<void> {
  const { project } = options;
  const baseUrl = options.url === undefined ? undefined : deploymentUrlOf(options.url);
  await lock(project, "keys");
  const { keys } = readSettings(project);
  const hashes = Object.keys(keys);
  const isHash = /^[0-9a-f]{64}$/i.test(which);
  const named = hashes.find(
    (hash) => keys[hash]?.name === which || hash === which.toLowerCase() || hash === hashOfKey(which),
  );
  // A key that was removed from the file may still work in a deployment.
  const sha256 = named ?? (baseUrl && isHash ? which.toLowerCase() : undefined);
  if (!sha256) {
    const shown = which.startsWith(KEY_PREFIX) ? `${KEY_PREFIX}…` : which;
    throw new CliError(
      `There is no key "${shown}" in postern.yaml.${didYouMean(
        shown,
        Object.values(keys).map(({ name }) => name),
      )}`,
    );
  }

  // The deployment comes first: if that fails, the file still has the hash for another try.
  if (baseUrl) await revokeAt(baseUrl, sha256, options);
  const name = keys[sha256]?.name;
  if (baseUrl && !options.json)
    console.log(`${baseUrl} refuses the key within seconds, even after a rollback.`);
  if (named)
    editSettings(
      project,
      (text) => withoutKey(text, hashes.indexOf(named)),
      hashes.filter((hash) => hash !== named),
    );

  if (options.json) return printJson({ name, sha256, revokedAt: baseUrl ?? null });
  if (named) console.log(`Removed "${name}" from postern.yaml.`);
  const heading = baseUrl
    ? "For any other deployment that has it:"
    : "A deployment takes it until the next deploy, and again after a rollback. To end it now:";
  printSteps(heading, [`${posternCommand(project, "keys", "revoke", sha256)} --url <deployment>`]);
}

async function revokeAt(baseUrl: string, sha256: string, sources: VarSources): Promise<void> {
  const ask = await adminAt(baseUrl, sources, "Revoking");
  if (valueAt(await ask("POST", `/keys/${sha256}/revoke`), ["revoked"]) !== true)
    throw new CliError(`${baseUrl} did not confirm the revocation. Is that the deployment's URL?`);
}
