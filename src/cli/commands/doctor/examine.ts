import { z } from "zod";
import { OWNER_KEY_SECRET } from "../../../catalog/settings.ts";
import { counted } from "../../../formats/text/format.ts";
import { valueAt } from "../../../compiler/source/source.ts";
import { withClient } from "../../client/mcp.ts";
import { CliError } from "../../terminal/error.ts";
import { requestWorker, jsonOf, request } from "../../client/http.ts";
import { checkDiscovery, postWithoutKey, resourceMetadataIn } from "./access.ts";

export interface Finding {
  check: "reachable" | "owner key" | "closed" | "oauth" | "tools" | "secrets" | "deployed";
  server?: string;
  status: "ok" | "failed" | "skipped";
  message: string;
}

type CheckResult = Pick<Finding, "status" | "message">;

const ok = (message: string): CheckResult => ({ status: "ok", message });
const failed = (message: string): CheckResult => ({ status: "failed", message });
const skipped = (message: string): CheckResult => ({ status: "skipped", message });

const statusFormat = z.object({
  servers: z.array(
    z.object({
      name: z.string(),
      public: z.boolean(),
      unset: z.array(z.object({ name: z.string(), kind: z.string() })),
    }),
  ),
});

/** Without the owner key, only a name is known. */
type Server = Partial<z.output<typeof statusFormat>["servers"][number]> & { name: string };

/** Without a key the Worker gives the same answer for every server name, so a made-up one will do. */
const ANY_SERVER = "any-server";

async function finding(
  check: Finding["check"],
  run: () => Promise<CheckResult>,
  server?: string,
): Promise<Finding> {
  try {
    return { check, server, ...(await run()) };
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    return { check, server, ...failed(error.message) };
  }
}

/** `expected` names the servers in the local specs/. No tool is called. */
export async function* examine(
  baseUrl: string,
  key: string | undefined,
  expected: string[],
): AsyncGenerator<Finding> {
  const reachable = await finding("reachable", async () => {
    const response = await request(`${baseUrl}/health`);
    const answer = await jsonOf(response);
    if (valueAt(answer, ["status"]) === "ok") return ok(`${baseUrl} answers.`);
    return failed(
      `${baseUrl}/health answered ${response.status}. ${String(valueAt(answer, ["error", "message"]) ?? "Is that the deployment's URL?")}`,
    );
  });
  yield reachable;
  if (reachable.status === "failed") return;

  let deployed: Server[] | undefined;
  yield await finding("owner key", async () => {
    if (!key) return skipped(`Set ${OWNER_KEY_SECRET} to have tools and secrets checked too.`);
    const response = await requestWorker(`${baseUrl}/admin/status`, {
      headers: { authorization: `Bearer ${key}` },
    });
    deployed = statusFormat.safeParse(await jsonOf(response)).data?.servers;
    return deployed
      ? ok(`It opens ${counted(deployed.length, "server")}.`)
      : failed("The answer is not Postern's.");
  });

  for (const server of deployed ?? (expected.length > 0 ? expected : [ANY_SERVER]).map((name) => ({ name })))
    yield* examineServer(baseUrl, server, deployed && key);
  for (const server of expected.filter((name) => deployed?.every((each) => each.name !== name)))
    yield { check: "deployed", server, ...skipped("It is in specs/ and not in the deployment.") };
}

async function* examineServer(
  baseUrl: string,
  server: Server,
  key: string | undefined,
): AsyncGenerator<Finding> {
  const { name, unset } = server;
  const url = `${baseUrl}/${encodeURIComponent(name)}/mcp`;
  let refusal: Response | undefined;

  yield await finding(
    "closed",
    async () => {
      const response = await postWithoutKey(url);
      await response.body?.cancel();
      if (response.status === 401) refusal = response;
      if (refusal) return ok("It refuses a caller without a key.");
      if (response.ok && server.public) return skipped("It is open to anyone, as its spec says.");
      return failed(`It answers ${response.status} to a caller without a key.`);
    },
    name,
  );

  if (refusal) {
    const metadataUrl = resourceMetadataIn(refusal);
    yield await finding(
      "oauth",
      async () => {
        if (!metadataUrl) return skipped("OAuth is off, so claude.ai and ChatGPT cannot sign in.");
        await checkDiscovery(baseUrl, url, metadataUrl);
        return ok("Discovery leads to the sign-in page.");
      },
      name,
    );
  }
  if (!key || !unset) return;

  yield await finding(
    "tools",
    async () => {
      const { tools } = await withClient({ url, key }, (client) => client.listTools());
      return ok(`It lists ${counted(tools.length, "tool")}.`);
    },
    name,
  );
  if (unset.length === 0) yield { check: "secrets", server: name, ...ok("All that it needs are set.") };
  for (const { kind, name: envName } of unset) {
    const advice =
      kind === "secret"
        ? `Run "npx wrangler secret put ${envName}".`
        : "Add it under [vars] in wrangler.toml.";
    yield {
      check: "secrets",
      server: name,
      ...failed(`The ${kind} ${envName} is not set. ${advice}`),
    };
  }
}
