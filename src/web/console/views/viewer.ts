import { callerAt } from "../../../auth/admit.ts";
import { WHOLE } from "../../../catalog/storage/manifest.ts";
import type { Tool } from "../../../catalog/tool.ts";
import { DIRECTORY_TABLE, type DirectoryEntry, TRAITS } from "../../../discovery/listing/directory.ts";
import { allowsTool, limitsTools } from "../../../policy/rules.ts";
import type { Caller } from "../../../runtime/core/caller.ts";
import type { ServerCatalog } from "../../../runtime/core/catalog.ts";
import { urlOf, type WorkerContext } from "../../../runtime/core/context.ts";
import type { Place } from "../shared/place.ts";

/** Who is looking, and at what. */
export interface Viewer extends WorkerContext {
  caller: Caller;
  place: Place;
}

/** A server that the viewer may use, and who they are there. */
export type Access = { server: ServerCatalog; caller: Caller };

export const serversOf = (viewer: Viewer): Access[] =>
  [...viewer.catalog.servers.values()].flatMap((server) => {
    const caller = callerAt(viewer, server, viewer.caller);
    return caller ? { server, caller } : [];
  });

export const serverAt = (viewer: Viewer): Access | undefined =>
  serversOf(viewer).find(({ server }) => server.info.name === viewer.place.server);

export async function toolsOf({ server, caller: { rules } }: Access): Promise<DirectoryEntry[]> {
  const all = (await server.read<DirectoryEntry[]>(DIRECTORY_TABLE, WHOLE)) ?? [];
  if (!limitsTools(rules)) return all;
  return all.filter(([name, , traits]) => allowsTool(rules, name, Boolean(traits & TRAITS.readOnly)));
}

export const toolCountOf = async (access: Access): Promise<number> =>
  limitsTools(access.caller.rules) ? (await toolsOf(access)).length : access.server.info.toolCount;

export async function toolNamed({ server, caller }: Access, name: string): Promise<Tool | undefined> {
  const tool = await server.tool(name);
  return tool && allowsTool(caller.rules, name, tool.annotations.readOnlyHint) ? tool : undefined;
}

export const endpointUrl = (viewer: Viewer, { info }: ServerCatalog): string =>
  urlOf(viewer, `/${info.name}/mcp`);
