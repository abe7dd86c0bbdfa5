import { DIRECTORY_TABLE, type DirectoryEntry, TRAITS } from "../../../discovery/listing/directory.ts";
import { WHOLE } from "../../../catalog/storage/manifest.ts";
import { allowsTool, limitsTools } from "../../../policy/rules.ts";
import type { Tool } from "../../../catalog/tool.ts";
import type { Caller } from "../../../runtime/core/caller.ts";
import { callerAt } from "../../../auth/admit.ts";
import type { RequestContext } from "../../../runtime/core/call.ts";
import type { Env } from "../../../runtime/platform/env.ts";
import { readTool } from "../../../runtime/core/read-tool.ts";
import { type ServerCatalog, stores } from "../../../runtime/core/catalog.ts";
import type { Place } from "../shared/place.ts";

/** Who is looking, and at what. */
export interface Viewer {
  caller: Caller;
  env: Env;
  request: Request;
  place: Place;
}

/** A server that the viewer may use, and who they are there. */
export type Access = Pick<RequestContext, "store" | "caller">;

export const serversOf = ({ caller: known, request }: Viewer): Access[] =>
  [...stores.values()].flatMap((store) => {
    const caller = callerAt(store, known, request);
    return caller ? { store, caller } : [];
  });

export const serverAt = (viewer: Viewer): Access | undefined =>
  serversOf(viewer).find(({ store }) => store.info.name === viewer.place.server);

export async function toolsOf({ store, caller: { rules } }: Access): Promise<DirectoryEntry[]> {
  const all = (await store.read<DirectoryEntry[]>(DIRECTORY_TABLE, WHOLE)) ?? [];
  if (!limitsTools(rules)) return all;
  return all.filter(([name, , traits]) => allowsTool(rules, name, Boolean(traits & TRAITS.readOnly)));
}

export const toolCountOf = async (access: Access): Promise<number> =>
  limitsTools(access.caller.rules) ? (await toolsOf(access)).length : access.store.info.toolCount;

export async function toolNamed({ store, caller }: Access, name: string): Promise<Tool | undefined> {
  const tool = await readTool(store, name);
  return tool && allowsTool(caller.rules, name, tool.annotations.readOnlyHint) ? tool : undefined;
}

export const endpointOf = ({ request }: Viewer, { info }: ServerCatalog): string =>
  new URL(`/${info.name}/mcp`, request.url).href;
