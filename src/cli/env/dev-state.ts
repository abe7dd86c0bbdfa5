import { writeFileSync } from "node:fs";
import { forEnvironment, type VarSources } from "./vars.ts";
import { scratchPath, textIfExists } from "../files/files.ts";
import { isRunning } from "../files/lock.ts";

/** Where `postern dev` keeps its Durable Objects and KV. */
export const devStateDir = ({ project, env }: VarSources): string =>
  scratchPath(project, forEnvironment("dev-state", env));

const addressFile = ({ project, env }: VarSources): string =>
  scratchPath(project, `${forEnvironment("dev", env)}.url`);

export const noteDevUrl = (sources: VarSources, url: string): void =>
  writeFileSync(addressFile(sources), `${process.pid} ${url}`);

/** The address of the `postern dev` that holds the state, if one is running. */
export function runningDevUrl(sources: VarSources): string | undefined {
  const [pid, url] = textIfExists(addressFile(sources))?.split(" ") ?? [];
  return isRunning(Number(pid)) ? url : undefined;
}
