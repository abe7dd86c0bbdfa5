import { isObject, listIn, objectIn } from "../../formats/json/objects.ts";
import { type Fields, flagIn, textIn } from "./fields.ts";
import type { References } from "./references.ts";

const MAX_ELEMENTS = 60;

/** The elements and attributes that a schema and its XML Objects describe, for a model that writes the XML. */
export function xmlOutline(schema: unknown, references: References): string | undefined {
  const ancestors = new Set<unknown>();
  let elementCount = 0;

  /** One level of `allOf` is how documents add an XML Object to a shared schema, or inherit fields. */
  function read(written: unknown): { schema: Fields; parts: Fields[]; xml: Fields } {
    const own = references.follow(written);
    const parts = [...listIn(own.allOf).map((part) => references.follow(part)), own];
    const merged = parts.reduce((all, part) => ({ ...all, ...part }));
    return { schema: merged, parts, xml: objectIn(merged.xml) };
  }

  function element(fallbackName: string, written: unknown): string {
    if (++elementCount > MAX_ELEMENTS) return elementCount === MAX_ELEMENTS + 1 ? "..." : "";
    const { schema, parts, xml } = read(written);
    const name = nameOf(xml, fallbackName);
    if (isObject(schema.items)) {
      const isWrapped = flagIn(xml.wrapped) || xml.nodeType === "element";
      return isWrapped
        ? `<${name}>${element(name, schema.items)}</${name}>`
        : element(fallbackName, schema.items);
    }

    const namespace = textIn(xml.namespace);
    let attributes = namespace ? ` xmlns${xml.prefix ? `:${xml.prefix}` : ""}="${namespace}"` : "";
    let content = "";
    for (const { properties } of parts) {
      if (!isObject(properties) || ancestors.has(properties)) continue;
      ancestors.add(properties);
      for (const [key, property] of Object.entries(properties)) {
        const field = read(property);
        if (flagIn(field.schema.readOnly)) continue;
        if (flagIn(field.xml.attribute) || field.xml.nodeType === "attribute")
          attributes += ` ${nameOf(field.xml, key)}=""`;
        else if (field.xml.nodeType !== "text" && field.xml.nodeType !== "cdata")
          content += element(key, property);
      }
      ancestors.delete(properties);
    }
    return content === "" ? `<${name}${attributes}/>` : `<${name}${attributes}>${content}</${name}>`;
  }

  const outline = element(textIn(objectIn(schema).$ref)?.split("/").at(-1) ?? "root", schema);
  return elementCount > 1 ? outline : undefined;
}

function nameOf(xml: Fields, fallback: string): string {
  const name = textIn(xml.name) ?? fallback;
  return xml.prefix ? `${xml.prefix}:${name}` : name;
}
