import { clientSetups } from "../../clients/setup.ts";
import { specFilesOf } from "../../compiler/source/spec-files.ts";
import { originOf } from "../client/deployment.ts";
import { compileOne } from "../project/compile.ts";
import { paint, plain, printJson } from "../terminal/output.ts";

interface Options {
  project: string;
  url: string;
  client?: string;
  json?: boolean;
}

export async function connect(name: string, options: Options): Promise<void> {
  const url = `${originOf(options.url)}/${encodeURIComponent(name)}/mcp`;
  // Outside the project there is no spec, so assume the defaults: a key is required, and OAuth is on.
  const known = specFilesOf(options.project).length > 0 ? await compileOne(options.project, name) : undefined;
  const clients = clientSetups({
    name,
    url,
    public: known?.server.info.public,
    oauth: known?.project.settings.oauth !== "off",
  }).filter(({ id }) => id === (options.client ?? id));

  if (options.json) return printJson({ url, clients });
  const sections = clients.map(
    ({ client, steps, text }) => `${paint("bold", client)}\n${plain(text ? `${steps}\n\n${text}` : steps)}`,
  );
  console.log(sections.join("\n\n"));
}
