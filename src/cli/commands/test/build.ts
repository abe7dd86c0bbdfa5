import { OWNER_KEY_SECRET } from "../../../catalog/settings.ts";
import type { WorkerFiles } from "../../../compiler/emit.ts";
import type { ListedServer } from "../../../compiler/tables/listing-mode.ts";
import { hashOfKey, randomKey } from "../../env/key.ts";
import { temporaryKeyFor } from "../../env/temporary-key.ts";
import { type Vars, type VarSources, wranglerVars } from "../../env/vars.ts";
import { compileOne, workerOf } from "../../project/compile.ts";
import { maskSecrets } from "../../workerd/capture.ts";

/** One server's Worker, as its tests run it. */
export interface TestBuild {
  server: ListedServer;
  files: WorkerFiles;
  /** The owner key, and a stand-in for each secret. */
  secrets: Vars;
  /** From the Wrangler config, which is committed. A test reads nothing that only this machine has. */
  variables: Vars;
  owner: string;
  /** By their names in `postern.yaml`. */
  keys: Map<string, string>;
  approver: string;
}

export async function buildForTests(
  sources: VarSources,
  name: string,
  lacks: (variable: string) => boolean,
): Promise<TestBuild> {
  const { project, server } = await compileOne(sources.project, name);
  const { settings } = project;
  const owner = randomKey();
  const keys = new Map(
    Object.values(settings.keys).map((key) => [key.name, temporaryKeyFor(project, key.name, owner)]),
  );
  const approver = randomKey();
  settings.keys[hashOfKey(approver)] = {
    name: "postern test",
    rules: { servers: [name], approver: true, rateLimit: "off" },
  };
  const secrets = maskSecrets(server.info, settings);
  return {
    server,
    files: workerOf(sources.project, project),
    secrets: {
      ...secrets,
      [OWNER_KEY_SECRET]: owner,
    },
    variables: await wranglerVars(sources, server.info.variables.filter(lacks)),
    owner,
    keys,
    approver,
  };
}
