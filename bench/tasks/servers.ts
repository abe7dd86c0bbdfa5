import { createRequire } from "node:module";
import { parse } from "yaml";
import { startGitea } from "../../test/real/servers/gitea.ts";
import { startJupyter } from "../../test/real/servers/jupyter.ts";
import { startPrefect } from "../../test/real/servers/prefect.ts";
import { packageFolder } from "../on-demand.ts";
import { seedGitea } from "./seeds/gitea.ts";
import { seedLabs } from "./seeds/gitea-labs.ts";
import { seedJupyter } from "./seeds/jupyter.ts";
import { seedPrefect } from "./seeds/prefect.ts";
import type { Apis } from "./task.ts";

/** What a side is given for one server. */
export interface Access<Name = keyof Apis> {
  name: Name;
  baseUrl: string;
  /** OpenAPI 3, as JSON. */
  document: string;
  /** The Authorization header is `scheme`, a space and `token`. */
  scheme: string;
  token: string;
}

/** `executor` refuses Swagger 2, so both sides get such a document converted. */
async function documentAt(url: string, authorization: string): Promise<string> {
  const text = await (await fetch(url, { headers: { authorization } })).text();
  const document = url.endsWith(".json") ? JSON.parse(text) : parse(text);
  if (!document.swagger) return JSON.stringify(document);
  const { convertObj } = createRequire(import.meta.url)(packageFolder("swagger2openapi"));
  return JSON.stringify((await convertObj(document, { patch: true, warnOnly: true, anchors: true })).openapi);
}

async function seeded<Server extends { api: Apis["gitea"] }>(
  starting: Promise<Server>,
  seed: (api: Server["api"]) => Promise<void>,
): Promise<Server> {
  const server = await starting;
  await seed(server.api);
  return server;
}

/** A Gitea, a Jupyter Server and a Prefect, seeded. Each side has its own, with the same data. */
export async function startServers() {
  const [gitea, jupyter, prefect] = await Promise.all([
    seeded(startGitea(), (api) => seedGitea(api).then(() => seedLabs(api))),
    seeded(startJupyter(), seedJupyter),
    seeded(startPrefect(), seedPrefect),
  ]);
  const accessTo = async (
    name: keyof Apis,
    baseUrl: string,
    documentUrl: string,
    scheme: string,
    token: string,
  ) => ({
    name,
    baseUrl,
    document: await documentAt(documentUrl, `${scheme} ${token}`),
    scheme,
    token,
  });
  const login = btoa(`${prefect.username}:${prefect.password}`);
  const accesses: Access[] = await Promise.all([
    accessTo("gitea", `${gitea.url}/api/v1`, gitea.documentUrl, "token", gitea.token),
    accessTo("jupyter", jupyter.url, jupyter.documentUrl, "token", jupyter.token),
    accessTo("prefect", `${prefect.url}/api`, prefect.documentUrl, "Basic", login),
  ]);
  return {
    apis: { gitea: gitea.api, jupyter: jupyter.api, prefect: prefect.api } satisfies Apis,
    accesses,
    stop: () => Promise.all([gitea.stop(), jupyter.stop(), prefect.stop()]),
  };
}
