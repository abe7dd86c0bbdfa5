import type { Project } from "../../compiler/project.ts";
import { allToolsOf } from "../../compiler/types/compiled.ts";
import { sendsCredentialIn } from "../../policy/url-secrets.ts";
import { CliError } from "../terminal/error.ts";
import type { PosternWorker } from "./workers.ts";

/** Refuses a config under which Cloudflare's spans would hold a credential. */
export function checkTracing(
  file: string,
  { env, config }: PosternWorker,
  servers: Project["servers"],
): void {
  const { traces, redact_query_string: redactsQueries } = config.observability ?? {};
  const hasTail = Boolean(config.streaming_tail_consumers?.length);
  if (!traces?.enabled && !hasTail) return;

  const refuse = (place: "path" | "query", advice: string) => {
    for (const server of servers) {
      const found = allToolsOf(server).find((tool) => sendsCredentialIn(place, tool));
      if (!found) continue;
      throw new CliError(
        `${file} turns tracing on${env && ` in env.${env}`}, and Cloudflare's spans hold each request's URL. ${server.info.name}/${found.name} sends a credential in its ${place}. ${advice}`,
      );
    }
  };
  refuse("path", "Turn tracing off, or serve that API from a Worker of its own.");
  // Nothing says that the setting covers what a streaming tail is sent.
  if (hasTail) refuse("query", "Remove streaming_tail_consumers, or send the credential in a header.");
  if (!redactsQueries) refuse("query", "Set redact_query_string = true under [observability].");
}
