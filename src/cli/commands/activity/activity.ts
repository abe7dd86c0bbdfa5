import type { ActivityPage, LoggedCall } from "../../../clients/activity.ts";
import { counted } from "../../../formats/text/format.ts";
import { deploymentUrlOf } from "../../client/deployment.ts";
import type { VarSources } from "../../env/vars.ts";
import { printWarnings } from "../../terminal/output.ts";
import { runningDevUrl } from "../../env/dev-state.ts";
import { follow } from "./follow.ts";
import { callTable, CSV_HEADER, csvLine, jsonLine } from "./formats.ts";
import { pagesOf, type Source, sourceAt, storedSource } from "./source.ts";

interface Options extends VarSources {
  url?: string;
  caller?: string;
  server?: string;
  tool?: string;
  outcome?: string;
  since?: string;
  limit?: number;
  follow?: boolean;
  json?: boolean;
  csv?: boolean;
}

const DEFAULT_LIMIT = 50;
const BEFORE_FOLLOWING = 10;

export async function activity(options: Options): Promise<void> {
  const { caller, server, tool, outcome, since, json, csv } = options;
  const filters = { caller, server, tool, outcome, since };
  const limit = options.limit ?? (options.follow ? BEFORE_FOLLOWING : json || csv ? Infinity : DEFAULT_LIMIT);

  let live: Source | undefined;
  const sourceNow = async () => {
    const baseUrl = options.url ? deploymentUrlOf(options.url) : runningDevUrl(options);
    if (baseUrl && baseUrl !== live?.baseUrl) live = await sourceAt(baseUrl, options);
    return baseUrl ? live : undefined;
  };
  const source = (await sourceNow()) ?? (await storedSource(options));
  let pages: ActivityPage[];
  try {
    pages = await Array.fromAsync(pagesOf(source, filters, limit));
  } finally {
    await source.close?.();
  }
  const calls = pages.flatMap((page) => page.calls);
  const { nextCursor, unreadCallers } = pages.at(-1) ?? {};
  if (unreadCallers) printWarnings([`The calls of ${unreadCallers} more anonymous addresses are left out.`]);

  if (csv) console.log(CSV_HEADER);
  if (options.follow) {
    if (!live) console.error(`Waiting for "postern dev" to start.`);
    const onward = { ...filters, since: nextCursor ? calls.at(-1)?.time : since };
    return follow(calls, sourceNow, onward, (fresh) => printLines(fresh, options));
  }
  if (json) console.log(`[${calls.map(jsonLine).join(",\n ")}]`);
  else if (csv) printLines(calls, options);
  else if (calls.length > 0) console.log(callTable(calls, true));
  else if (Object.values(filters).some(Boolean)) console.error("No call matches these filters.");
  else
    console.error(options.url ? "No calls." : `No calls through "postern dev". For a deployment, add --url.`);
  if (nextCursor)
    console.error(`These are the newest ${counted(calls.length, "call")}. For more, raise --limit.`);
}

function printLines(calls: LoggedCall[], { json, csv }: Options): void {
  if (calls.length === 0) return;
  console.log(json || csv ? calls.map(json ? jsonLine : csvLine).join("\n") : callTable(calls, false));
}
