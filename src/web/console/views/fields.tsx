import {
  type Schema,
  type SchemaObject,
  type SchemaType,
  typesOf,
} from "../../../formats/json-schema/schema.ts";
import type { Json } from "../../../formats/json/objects.ts";
import { type FieldKind, isPlain } from "../shared/field-kind.ts";
import { shapeOf } from "./shape.ts";

/** Deeper objects are typed as JSON, since more indenting would not fit a phone. */
const DEEPEST_GROUP = 3;

interface Field {
  name: string;
  schema: SchemaObject;
  /** Its position at each level, which makes its id. */
  path: number[];
  /** Required in its own object. */
  required: boolean;
  /** Required, as is every object around it, so every call needs it. */
  needed: boolean;
}

const asObject = (schema: Schema | undefined): SchemaObject => (typeof schema === "object" ? schema : {});
const idOf = ({ path }: Field): string => `field-${path.join("-")}`;
const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function typesIn(schema: SchemaObject): SchemaType[] {
  const types = typesOf(schema) ?? schema.anyOf?.flatMap((branch) => typesIn(asObject(branch))) ?? [];
  return [...new Set(types)].filter((type) => type !== "null");
}

function kindOf(schema: SchemaObject): FieldKind {
  const types = typesIn(schema);
  const areAmong = (...allowed: SchemaType[]) => types.every((type) => allowed.includes(type));
  if (types.length === 0) return "any";
  if (areAmong("string")) return schema.contentEncoding === "base64" ? "file" : "text";
  if (areAmong("integer", "number")) return "number";
  if (areAmong("integer", "string")) return "textOrInteger";
  if (areAmong("integer", "number", "string")) return "textOrNumber";
  return types.includes("string") ? "any" : "json";
}

function choicesOf(schema: SchemaObject): Json[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  return schema.enum ?? (typesIn(schema).join() === "boolean" ? [true, false] : undefined);
}

/** For a list of plain values, which is easier typed in lines than as JSON. */
function lineKindOf(schema: SchemaObject): FieldKind | undefined {
  const kind = kindOf(asObject(schema.items));
  const isList = typesIn(schema).join() === "array" && !schema.prefixItems;
  return isList && isPlain(kind) ? kind : undefined;
}

function formOf(schema: SchemaObject): string {
  if (lineKindOf(schema)) return "list, one item a line";
  const form = schema.format ?? typesIn(schema).join(" or ");
  const kind = kindOf(schema);
  return kind === "json" && !choicesOf(schema) ? `${form}, as JSON` : kind === "file" ? "file" : form;
}

function Control({ field }: { field: Field }) {
  const { name, schema, needed } = field;
  const id = idOf(field);
  const shared = { id, required: needed, "data-name": name, "aria-describedby": `${id}-help` };
  const fallback = schema.default === undefined ? undefined : `default: ${shown(schema.default)}`;
  const choices = choicesOf(schema);
  if (choices) {
    return (
      <select {...shared} data-kind="json">
        <option value="">{fallback}</option>
        {choices.map((choice) => (
          <option value={JSON.stringify(choice)}>{shown(choice)}</option>
        ))}
      </select>
    );
  }
  const kind = kindOf(schema);
  if (kind === "file") return <input {...shared} data-kind={kind} type="file" />;

  const typed = { ...shared, autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;
  const lineKind = lineKindOf(schema);
  if (lineKind)
    return <textarea {...typed} data-kind={lineKind} data-lines rows={2} placeholder={fallback} />;
  const example = Array.isArray(schema.examples) ? `e.g. ${shown(schema.examples[0])}` : undefined;
  const rest = { ...typed, "data-kind": kind, placeholder: fallback ?? example };
  // An input would drop the line breaks of a pasted text, and make the call at Enter.
  return kind === "number" ? <input {...rest} /> : <textarea {...rest} rows={isPlain(kind) ? 1 : 2} />;
}

function helpOf(schema: SchemaObject): string {
  const itemChoices = asObject(schema.items).enum?.map(shown).join(", ");
  return [schema.description, itemChoices && `Any of: ${itemChoices}.`].filter(Boolean).join(" ");
}

const takesJson = (schema: SchemaObject): boolean =>
  ["json", "any"].includes(kindOf(schema)) && !choicesOf(schema) && !lineKindOf(schema);

function FieldView({ field }: { field: Field }) {
  const { name, schema, path, required, needed } = field;
  const mark = required && <span class="required">required</span>;
  if (schema.properties && !schema.anyOf && path.length <= DEEPEST_GROUP) {
    return (
      <details
        class="group"
        open={required}
        data-kind="group"
        data-name={name}
        data-required={required || undefined}
      >
        <summary>
          <code>{name}</code> {mark}
        </summary>
        {schema.description && <p class="help">{schema.description}</p>}
        <Fields schema={schema} path={path} needed={needed} />
      </details>
    );
  }
  return (
    <div class="field">
      <label for={idOf(field)}>
        <code>{name}</code> <span class="muted">{formOf(schema)}</span> {mark}
      </label>
      <Control field={field} />
      <p id={`${idOf(field)}-help`} class="help">
        {takesJson(schema) && <code class="shape">{shapeOf(schema)}</code>}
        {helpOf(schema)}
      </p>
    </div>
  );
}

/** The controls for an object's properties, the required ones first. `schema` is listed, so it has no `$ref`. */
export function Fields(props: { schema: SchemaObject; path?: number[]; needed?: boolean }) {
  const { schema, path = [], needed = true } = props;
  const fields = Object.entries(schema.properties ?? {}).map(([name, property], index): Field => {
    const required = schema.required?.includes(name) ?? false;
    return { name, schema: asObject(property), path: [...path, index], required, needed: needed && required };
  });
  return (
    <>
      {fields
        .sort((a, b) => Number(b.required) - Number(a.required))
        .map((field) => (
          <FieldView field={field} />
        ))}
    </>
  );
}
