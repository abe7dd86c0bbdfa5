import { serverNameOf, specFilesOf } from "../../../compiler/source/spec-files.ts";
import { keyFor, deploymentUrlOf } from "../../client/deployment.ts";
import { examine, type Finding } from "./examine.ts";
import { oneLine, paint, printJson } from "../../terminal/output.ts";
import type { VarSources } from "../../env/vars.ts";

const COLOURS = { ok: "green", failed: "red", skipped: "yellow" } as const;

export async function doctor(options: VarSources & { url: string; json?: boolean }): Promise<void> {
  const baseUrl = deploymentUrlOf(options.url);
  const key = await keyFor(baseUrl, options, "Owner key");
  const checks: Finding[] = [];
  for await (const finding of examine(baseUrl, key, specFilesOf(options.project).map(serverNameOf))) {
    checks.push(finding);
    const { status, server, check, message } = finding;
    if (!options.json)
      console.log(
        `${paint(COLOURS[status], status.padEnd(8))} ${oneLine(`${server ?? ""} ${check}: ${message}`)}`,
      );
  }
  const ok = checks.every(({ status }) => status !== "failed");
  if (options.json) printJson({ ok, checks });
  if (!ok) process.exitCode = 1;
}
