import { DIRECTORY_TABLE, type DirectoryEntry, TRAITS } from "../../catalog/directory.ts";
import { WHOLE } from "../../catalog/manifest.ts";
import { allowsTool, coversServer, limitsTools } from "../../catalog/rules.ts";
import type { Caller } from "../access/caller.ts";
import type { Env } from "../env.ts";
import { type Store, stores } from "../store.ts";
import type { Place } from "./place.ts";

/** Who is looking, and at what. */
export interface Viewer {
  caller: Caller;
  env: Env;
  origin: string;
  place: Place;
}

export const serversOf = ({ rules }: Caller): Store[] =>
  [...stores.values()].filter(({ info }) => info.public || coversServer(rules, info.name));

/** On a public server that it does not name, a key is like any stranger, whom no rule binds. */
const isRestricted = ({ rules }: Caller, { info }: Store): boolean =>
  limitsTools(rules) && coversServer(rules, info.name);

export async function toolsOf(caller: Caller, store: Store): Promise<DirectoryEntry[]> {
  const all = (await store.read<DirectoryEntry[]>(DIRECTORY_TABLE, WHOLE)) ?? [];
  if (!isRestricted(caller, store)) return all;
  return all.filter(([name, , traits]) => allowsTool(caller.rules, name, Boolean(traits & TRAITS.readOnly)));
}

export const toolCountOf = async (caller: Caller, store: Store): Promise<number> =>
  isRestricted(caller, store) ? (await toolsOf(caller, store)).length : store.info.toolCount;

export const endpointOf = ({ origin }: Viewer, { info }: Store): string => `${origin}/${info.name}/mcp`;
