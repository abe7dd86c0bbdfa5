import { Console } from "node:console";
import { OWNER_KEY_SECRET, STORAGE_KEY_SECRET } from "../../../catalog/settings.ts";
import { temporaryKeyFor } from "../../env/temporary-key.ts";
import { warnOfUnset } from "../../env/unset.ts";
import {
  allVars,
  forEnvironment,
  localKey,
  localVars,
  ownerKey,
  type Vars,
  type VarSources,
} from "../../env/vars.ts";
import { scratchPath } from "../../files/files.ts";
import { lock, tryLock } from "../../files/lock.ts";
import { compileOne, workerOf } from "../../project/compile.ts";
import { printProblems } from "../../project/problems.ts";
import { plain } from "../../terminal/output.ts";
import { startRuntime } from "../../workerd/runtime.ts";
import { exitOnSignals } from "../../workerd/signals.ts";
import { linesOf } from "./lines.ts";
import { Relay } from "./relay.ts";
import { watchWorkerd } from "./watchdog.ts";

interface Options extends VarSources {
  port: number;
  as?: string;
  header?: Record<string, string>;
}

/** How long calls that are running may take once standard input has ended. */
const GRACE_MS = 10_000;

/** Serves one server on standard input and output, until the input ends. */
export async function stdio(name: string, options: Options): Promise<void> {
  // A stray line on stdout would break the client's connection.
  globalThis.console = new Console(process.stderr);
  exitOnSignals();

  const { project } = await compileOne(options.project, name);
  const vars = { ...(await localVars(options, project)), ...(await ownKeys(options)) };
  warnOfUnset(project, vars);
  printProblems(options.project, project.problems.all);
  const owner = ownerKey(options, vars);
  const key = options.as ? temporaryKeyFor(project, options.as, owner) : owner;

  watchWorkerd();
  const { url, miniflare } = await startRuntime({
    files: workerOf(options.project, project),
    vars,
    port: options.port,
    stateDir: stateDirFor(name, options),
    onLog: (line) => console.error(plain(line)),
  });
  console.error(`Postern is serving ${name} on standard input and output. Its pages are at ${url}/.`);

  const target = { url: `${url}/${name}`, headers: { ...options.header, authorization: `Bearer ${key}` } };
  const relay = new Relay(target, (line) => process.stdout.write(`${line}\n`));
  // A client need not wait for the grace: the official SDK sends SIGTERM 2 seconds after it closes the input.
  process.on("exit", () => relay.openCalls.logLines().forEach((line) => console.error(line)));
  try {
    for await (const line of linesOf(process.stdin)) if (line.trim()) void relay.receive(line);
    await relay.close(GRACE_MS);
  } finally {
    await miniflare.dispose();
  }
}

/** The pages ask for the owner key, so it must be one that the user can look up. Copies that start together share it. */
async function ownKeys(options: Options): Promise<Vars> {
  const release = await lock(options.project, "stdio");
  const vars = allVars(options);
  const keys = [OWNER_KEY_SECRET, STORAGE_KEY_SECRET].map((name) => [name, localKey(options, vars, name)]);
  release();
  return Object.fromEntries(keys);
}

/** Two runtimes must not share a folder. Each copy takes the first that is free, and so finds its state again. */
function stateDirFor(name: string, { project, env }: Options): string {
  for (let copy = 1; ; copy++) {
    const folder = forEnvironment(`stdio-${name}-${copy}`, env);
    if (tryLock(project, folder)) return scratchPath(project, folder);
  }
}
