import { join, resolve } from "node:path";
import { type ClientSetup, clientSetups } from "../../clients/setup.ts";
import { stdioSetups } from "../../clients/stdio.ts";
import { PACKAGE_DIR } from "../../compiler/package.ts";
import { specFilesOf } from "../../compiler/source/spec-files.ts";
import { deploymentUrlOf } from "../client/deployment.ts";
import type { VarSources } from "../env/vars.ts";
import { compileOne, specFileOf } from "../project/compile.ts";
import { CliError } from "../terminal/error.ts";
import { paint, plain, printJson } from "../terminal/output.ts";
import { DEFAULT_PORT } from "../workerd/platform.ts";

interface Options extends VarSources {
  url?: string;
  stdio?: boolean;
  as?: string;
  client?: string;
  json?: boolean;
}

interface Setups {
  url?: string;
  clients: ClientSetup[];
}

export async function connect(name: string, options: Options): Promise<void> {
  const isDesktop = options.client === "claude-desktop";
  const isLocal = options.stdio || (isDesktop && !options.url);
  if (!isLocal && (options.as ?? options.env ?? options.envFile) !== undefined)
    throw new CliError("--as, --env and --env-file go with --stdio.");
  const { url, clients: all } = isLocal ? overStdio(name, options) : await overHttp(name, options);
  // Claude Desktop reaches a deployment through its account's connectors.
  const wanted = isDesktop && !isLocal ? "claude-ai" : options.client;
  const clients = all.filter(({ id }) => id === (wanted ?? id));
  if (clients.length === 0)
    throw new CliError(`${options.client} connects from the cloud, so it needs --url in place of --stdio.`);

  if (options.json) return printJson({ url, clients });
  const sections = clients.map(
    ({ client, steps, text }) => `${paint("bold", client)}\n${plain(text ? `${steps}\n\n${text}` : steps)}`,
  );
  console.log(sections.join("\n\n"));
}

async function overHttp(name: string, options: Options): Promise<Setups> {
  const url = `${deploymentUrlOf(options.url ?? `http://127.0.0.1:${DEFAULT_PORT}`)}/${encodeURIComponent(name)}/mcp`;
  // Outside the project there is no spec, so assume the defaults: a key is required, and OAuth is on.
  const known = specFilesOf(options.project).length > 0 ? await compileOne(options.project, name) : undefined;
  const clients = clientSetups({
    name,
    url,
    public: known?.server.info.public,
    oauth: known?.project.settings.oauth !== "off",
  });
  const desktop = known && !options.url ? overStdio(name, options).clients : [];
  return { url, clients: [...clients, ...desktop.filter(({ id }) => id === "claude-desktop")] };
}

function overStdio(
  name: string,
  { project, as, env = process.env.CLOUDFLARE_ENV, envFile }: Options,
): Setups {
  specFileOf(project, name);
  const flags = {
    "--project": resolve(project),
    "--as": as,
    "--env": env,
    "--env-file": envFile && resolve(envFile),
  };
  const given = Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const args = [join(PACKAGE_DIR, "bin/postern.js"), "stdio", name, ...given];
  return { clients: stdioSetups(name, { command: process.execPath, args }) };
}
