import { TABLES } from "../../catalog/storage/manifest.ts";
import { type PackedTool, type Part, unpackTool } from "../../catalog/storage/packed-tool.ts";
import type { Tool } from "../../catalog/tool.ts";
import type { ServerCatalog } from "./catalog.ts";

const unpacked = new WeakMap<PackedTool, Tool>();

export async function readTool(store: ServerCatalog, name: string): Promise<Tool | undefined> {
  const packed = await store.read<PackedTool>(TABLES.tools, name);
  if (packed && !unpacked.has(packed)) {
    const parts = await Promise.all(packed.parts.map((key) => store.read<Part>(TABLES.parts, key)));
    unpacked.set(packed, unpackTool(packed, parts as Part[]));
  }
  return packed && unpacked.get(packed);
}
