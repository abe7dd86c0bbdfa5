import { isIP } from "node:net";
import { requestsOf } from "../../catalog/tool.ts";
import { isBound } from "../../catalog/server.ts";
import type { Project } from "../../compiler/project.ts";
import { readSource } from "../../compiler/source/read.ts";
import { Problems } from "../../compiler/source/problems.ts";
import { fixedOrigin } from "../../compiler/spec/templates/url.ts";
import { nodeOf } from "../../compiler/spec/templates/written-at.ts";
import { isLoopback } from "../../formats/http/hosts.ts";
import { unmatchedFields } from "./unmatched-fields.ts";
import { allToolsOf } from "../../compiler/types/compiled.ts";

/** What builds, and is likely to fail once it is called. */

export function warnOfUnmatchedFields(projectDir: string, { servers, problems }: Project): void {
  for (const { file, tools } of servers) {
    // The spec's own tools come first, in its order.
    const found = tools.flatMap((each, index) =>
      unmatchedFields(each).map((field) => ({ ...field, index, tool: each.tool })),
    );
    const source = found.length > 0 ? readSource(projectDir, file, new Problems()) : undefined;
    for (const { tool, index, name, hint } of found)
      problems.warn(
        source?.placeOf(["tools", index, "output", "select"]) ?? { file, line: 1 },
        `The select of ${tool.name} reads "${name}", which the document's response to ${tool.operation} does not have.${hint}`,
      );
  }
}

/** Loopback is left alone: it is plainly for local use. */
export function warnOfIpAddresses({ servers, problems }: Project): void {
  for (const { file, info, tools } of servers) {
    const urls = allToolsOf({ tools })
      .flatMap(requestsOf)
      .flatMap(({ baseUrl, authorization }) => [
        baseUrl,
        ...(authorization && "tokenUrl" in authorization ? [authorization.tokenUrl] : []),
      ]);
    for (const url of new Set(urls)) {
      const origin = fixedOrigin(url);
      if (!origin || isLoopback(origin.hostname) || isBound(origin, info.binding)) continue;
      if (isIP(origin.hostname.replace(/[[\]]/g, "")))
        problems.warn(
          nodeOf(url)?.place ?? { file, line: 1 },
          `${origin.hostname} is an IP address, which a deployed Worker cannot fetch. Give the API a host name.`,
        );
    }
  }
}
