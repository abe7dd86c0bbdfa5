import type { Operation } from "../../../compiler/openapi/api.ts";
import type { ListedServer } from "../../../compiler/tables/listing-mode.ts";
import { allVars, DEV_VARS, forEnvironment, saveDevVar, type Vars } from "../../env/vars.ts";
import { paint } from "../../terminal/output.ts";
import type { Trial } from "./try-read.ts";

/** From a written spec to a call that works: the secrets' values, then one read. */

export interface FirstCall {
  project: string;
  server: ListedServer;
  read?: Operation;
  baseUrl?: string;
  /** Those that opened the document. */
  values: Vars;
}

const envNamesOf = ({ info }: ListedServer): string[] => [
  ...info.variables,
  ...Object.keys(info.secrets).filter((name) => !info.secrets[name]?.perCaller),
];

/** Then no call can work until someone has connected their account. */
export const isPersonal = ({ info }: ListedServer): boolean =>
  Object.values(info.secrets).some(({ perCaller }) => perCaller);

export function unsetOf(project: string, server: ListedServer): string[] {
  const vars = allVars({ project });
  return envNamesOf(server).filter((name) => !(name in vars));
}

export const hasWorked = ({ outcome }: Trial): boolean => outcome === "works" || outcome === "unproven";

export function printTrial(trial: Trial): void {
  const label =
    trial.outcome === "works"
      ? paint("green", "ok:")
      : paint(hasWorked(trial) ? "yellow" : "red", `${trial.outcome}:`);
  console.log(`\n${label} ${trial.message}`);
}

export const runTrial = async (call: FirstCall, read: Operation): Promise<Trial> =>
  (await import("./try-read.ts")).tryRead(call.project, call.server.info.name, read, call);

/** Says whether any value was given. */
async function askForValues({ project, server }: FirstCall, names: string[]): Promise<boolean> {
  const { askSecret, askText } = await import("../../terminal/prompts.ts");
  let isAnswered = false;
  for (const name of names) {
    const ask = server.info.variables.includes(name) ? askText : askSecret;
    const value = (await ask(`${name}, to keep in ${forEnvironment(DEV_VARS)} (Enter skips)`)).trim();
    if (value) saveDevVar(project, name, value);
    isAnswered ||= value !== "";
  }
  return isAnswered;
}

/** On a terminal. A refused credential is asked for again. */
export async function guideFirstCall(call: FirstCall, isAgreed = false): Promise<Trial | undefined> {
  const { askYesNo } = await import("../../terminal/prompts.ts");
  const { project, server, read, values } = call;
  const known = unsetOf(project, server).filter((name) => name in values);
  const keep = `Keep the credential that you gave in ${forEnvironment(DEV_VARS)}, as ${known.join(" and ")}?`;
  if (known.length > 0 && (await askYesNo(keep, true)))
    for (const name of known) saveDevVar(project, name, values[name] ?? "");
  await askForValues(call, unsetOf(project, server));

  if (!read || isPersonal(server) || unsetOf(project, server).length > 0) return undefined;
  if (!isAgreed && !(await askYesNo(`Try one read, ${read.label}?`, true))) return undefined;
  // The shell's values win over the file's, so new ones would change nothing.
  const replaceable = envNamesOf(server).filter((name) => !process.env[name]);
  for (;;) {
    const trial = await runTrial(call, read);
    printTrial(trial);
    if (trial.outcome !== "wrong credential" || !(await askForValues(call, replaceable))) return trial;
  }
}
