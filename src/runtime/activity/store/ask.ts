import { askObjectWithRetry } from "../../core/ask-object.ts";
import type { ObjectContext } from "../../core/context.ts";
import type { Listing } from "./directory.ts";

/** What the object that hosts a log, the directory or a reader answers. Queries and answers are JSON. */
export interface ActivityHost {
  /** Reads these objects' logs, or without `ids` its own. */
  readActivity(query: string, ids?: string[], name?: string): Promise<string>;
  readAllActivity(query: string): Promise<string>;
  listCaller(listing: Listing): true;
}

export function askHost<T>(
  context: ObjectContext,
  name: string,
  ask: (host: ActivityHost) => T | Promise<T>,
): Promise<T | undefined> {
  const hosts = context.env.LIMITER;
  return askObjectWithRetry(context, async () => ask(hosts.getByName(name) as unknown as ActivityHost));
}
