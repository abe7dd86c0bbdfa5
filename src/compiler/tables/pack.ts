import type { PackedTool, SharedField } from "../../catalog/storage/packed-tool.ts";
import type { Tool } from "../../catalog/tool.ts";

/** A shared field costs the Worker one more lookup, so it must save this many characters over the server. */
const LEAST_SAVING = 10_000;

/** Each field of a tool and of its request, as the JSON of an object with that one field. */
function fieldsOf({ request, ...tool }: Tool): string[] {
  const each = (holder: object) =>
    Object.entries(holder).flatMap(([key, value]) => (value === undefined ? [] : { [key]: value }));
  return [...each(tool), ...each(request ?? {}).map((field) => ({ request: field }))].map((part) =>
    JSON.stringify(part),
  );
}

export function packTools(tools: Tool[]): {
  tools: Map<string, PackedTool>;
  parts: Map<string, SharedField>;
} {
  const fields = tools.map(fieldsOf);
  const uses = new Map<string, number>();
  for (const field of fields.flat()) uses.set(field, (uses.get(field) ?? 0) + 1);
  const shared = [...uses].filter(([field, count]) => field.length * (count - 1) >= LEAST_SAVING);
  const keys = new Map(shared.map(([field], index) => [field, index.toString(36)]));

  const pack = (own: string[]): PackedTool => {
    const packed: PackedTool = { request: {}, parts: own.flatMap((field) => keys.get(field) ?? []) };
    for (const field of own.filter((text) => !keys.has(text))) {
      const part = JSON.parse(field) as SharedField;
      Object.assign(part.request ? packed.request : packed, part.request ?? part);
    }
    return packed;
  };
  return {
    tools: new Map(tools.map(({ name }, index) => [name, pack(fields[index] ?? [])])),
    parts: new Map([...keys].map(([field, key]) => [key, JSON.parse(field) as SharedField])),
  };
}
