import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OWNER_KEY_SECRET } from "../../../catalog/settings.ts";
import type { ActivityPage, LoggedCall } from "../../../clients/activity.ts";
import { requiredKey } from "../../client/deployment.ts";
import { jsonOf, requestWorker } from "../../client/http.ts";
import { randomKey } from "../../env/key.ts";
import type { VarSources } from "../../env/vars.ts";
import { CliError } from "../../terminal/error.ts";
import { devStateDir } from "../../env/dev-state.ts";

const MAX_PAGE = 1000;

export type Parameters = Record<string, string | undefined>;

/** A Worker that can be asked for its activity. */
export interface Source {
  baseUrl: string;
  key: string;
  close?(): Promise<void>;
}

export async function sourceAt(baseUrl: string, sources: VarSources): Promise<Source> {
  return {
    baseUrl,
    key: await requiredKey(baseUrl, sources, "Owner key", "Reading activity takes the owner key."),
  };
}

/** A Worker with no servers, on a copy of what `postern dev` stored, so that one may start meanwhile. */
export async function storedSource(sources: VarSources): Promise<Source> {
  const [{ compileSettings }, { Problems }, { workerOf }, { startRuntime }] = await Promise.all([
    import("../../../compiler/settings/settings.ts"),
    import("../../../compiler/source/problems.ts"),
    import("../../project/compile.ts"),
    import("../../workerd/runtime.ts"),
  ]);
  const problems = new Problems();
  const settings = compileSettings(sources.project, undefined, problems);
  const files = workerOf(sources.project, {
    servers: [],
    settings: { ...settings, hostnames: undefined },
    problems,
  });

  const stateDir = mkdtempSync(join(tmpdir(), "postern-activity-"));
  process.on("exit", () => rmSync(stateDir, { recursive: true, force: true }));
  if (existsSync(devStateDir(sources))) cpSync(devStateDir(sources), stateDir, { recursive: true });
  const key = randomKey();
  const { url, miniflare } = await startRuntime({ files, vars: { [OWNER_KEY_SECRET]: key }, stateDir });
  return { baseUrl: url, key, close: () => miniflare.dispose() };
}

/** The newest `limit` calls, a page at a time. */
export async function* pagesOf(
  { baseUrl, key }: Source,
  parameters: Parameters,
  limit = Infinity,
): AsyncGenerator<ActivityPage> {
  for (let left = limit, cursor: string | null = ""; left > 0 && cursor !== null;) {
    const asked = Object.entries({ ...parameters, cursor, limit: String(Math.min(left, MAX_PAGE)) });
    const url = `${baseUrl}/admin/activity?${new URLSearchParams(asked.filter(([, value]) => value))}`;
    const response = await requestWorker(url, { headers: { authorization: `Bearer ${key}` } });
    const page = (await jsonOf(response)) as ActivityPage | undefined;
    if (!Array.isArray(page?.calls))
      throw new CliError(`${baseUrl} gave no activity. Is that the deployment's URL?`);
    yield page;
    left -= page.calls.length;
    cursor = page.nextCursor;
  }
}

export const callsOf = async (pages: AsyncIterable<ActivityPage>): Promise<LoggedCall[]> =>
  (await Array.fromAsync(pages)).flatMap(({ calls }) => calls);
