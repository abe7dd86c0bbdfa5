import type { RateLimit } from "../../../catalog/tool.ts";
import { compileProject } from "../../../compiler/project.ts";
import { CliError } from "../../terminal/error.ts";
import { hashOfKey, randomKey } from "../../env/key.ts";
import { withKey } from "./edit.ts";
import { editSettings, readSettings } from "./file.ts";
import { lock } from "../../files/lock.ts";
import { stopOnErrors } from "../../project/compile.ts";
import { printJson, withProgress } from "../../terminal/output.ts";

interface Options extends RateLimit {
  project: string;
  servers: string[];
  tools?: string[];
  denyTools?: string[];
  readOnly?: boolean;
  expires?: string;
  environments?: string[];
  var?: Record<string, string>;
  secret?: Record<string, string>;
  approver?: boolean;
  json?: boolean;
}

export async function createKey(name: string, options: Options): Promise<void> {
  const { project, servers, tools, denyTools, readOnly, expires, environments, approver } = options;
  const { perMinute, perDay, concurrency, tokensPerMinute, tokensPerDay } = options;
  const limits = { perMinute, perDay, concurrency, tokensPerMinute, tokensPerDay };
  if (expires && Date.parse(expires) <= Date.now())
    throw new CliError(`--expires ${expires} is in the past.`);
  const compiled = await withProgress("Building…", () => compileProject(project));
  stopOnErrors(project, compiled);

  const key = randomKey();
  const rateLimit = Object.values(limits).some(Boolean) ? limits : undefined;
  const rules = { servers, tools, denyTools, readOnly, expires, environments, rateLimit, approver };
  const entry = { name, sha256: hashOfKey(key), ...rules, vars: options.var, secrets: options.secret };
  await lock(project, "keys");
  const hashes = [...Object.keys(readSettings(project).keys), entry.sha256];
  editSettings(project, (text) => withKey(text, entry), hashes, compiled.servers);

  if (options.json) return printJson({ name, key });
  console.log(key);
  console.error(
    `This is the key "${name}", and it is not shown again. postern.yaml holds its hash: commit that, and deploy.`,
  );
}
