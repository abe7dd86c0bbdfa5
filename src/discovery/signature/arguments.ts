import { type Flatten, withBranchFields } from "../../formats/json-schema/flatten.ts";
import { merge } from "../../formats/json-schema/merge.ts";
import { type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";
import { own } from "../../formats/json/objects.ts";
import { firstSentence } from "../../formats/text/prose.ts";
import { BODY_GROUP } from "../arguments/groups.ts";
import { fieldsOf, keyOf, MORE, scalarOf, typed } from "./notation.ts";

const DEEPEST_DETAIL = 6;
const DEEPEST_REQUIRED = 3;
const MOST_BRANCHES = 4;
/** The room for an enum's choices: at first, and once every argument is named. */
const CHOICE_CHARS = { least: 90, most: 400 };
/** The room for what is required inside one argument. */
const REQUIRED_CHARS = 200;
const COMMENT_CHARS = 40;

/**
 * Arguments as a signature of about `maxChars`. The required ones are always there. The room goes next to the
 * optional ones, and then to what is inside each, a level at a time. Minor ones get none.
 */
export function argumentsSignature(
  input: SchemaObject,
  flatten: Flatten,
  maxChars: number,
  isMinor: (name: string) => boolean = () => false,
): string {
  const whole = withBranchFields(input, flatten);
  const all = membersOf(whole);
  const shown: (Member & { text: string })[] = [];
  let room = maxChars;
  // In `{path,requestBody:{path}}`, only the description tells which path is the new one.
  const namesakesFor = (name: string) => (name === BODY_GROUP ? whole.properties : undefined);
  for (const member of all) {
    const { name, key, schema, isRequired } = member;
    if (!isRequired && (room <= key.length || isMinor(name) || flatten(schema).deprecated)) continue;
    const text = typed(key, typeOf(schema, flatten, 0, REQUIRED_CHARS, namesakesFor(name)) ?? MORE);
    if (!isRequired && text.length >= room) continue;
    shown.push({ ...member, text });
    room -= text.length + 1;
  }

  let growing = shown;
  for (let detail = 1; detail <= DEEPEST_DETAIL; detail++) {
    growing = growing.filter((member) => {
      const most = member.text.length + room;
      const type =
        member.text.includes(MORE) &&
        room > 0 &&
        typeOf(member.schema, flatten, detail, most, namesakesFor(member.name));
      const text = type && typed(member.key, type);
      if (!text || text.length > most) return false;
      room = most - text.length;
      member.text = text;
      return true;
    });
  }
  const texts = shown.map(({ text }) => text);
  return braces(texts, shown.length < all.length);
}

interface Member {
  name: string;
  key: string;
  schema: Schema;
  isRequired: boolean;
}

const requiredOf = ({ required, properties }: SchemaObject): Member[] =>
  [...new Set(required)].map((name) => ({
    name,
    key: keyOf(name),
    schema: own(properties, name) ?? true,
    isRequired: true,
  }));

/** The required ones first. */
function membersOf(object: SchemaObject): Member[] {
  const required = new Set(object.required);
  const optional = fieldsOf(object)
    .filter(([name]) => !required.has(name))
    .map(([name, schema]) => ({ name, key: `${keyOf(name)}?`, schema, isRequired: false }));
  return [...requiredOf(object), ...optional];
}

const braces = (texts: string[], hasMore: boolean): string => `{${hasMore ? [...texts, MORE] : texts}}`;

function commentOn({ description = "" }: SchemaObject): string {
  const words = firstSentence(description.slice(0, 4 * COMMENT_CHARS), COMMENT_CHARS).replace(
    /\*\/|\.$/g,
    "",
  );
  return words && `/*${words}*/`;
}

/**
 * With optional members down to `detail` levels, and a comment on each member that is named like one of
 * `namesakes`. Undefined once its names alone pass `maxChars`.
 */
function typeOf(
  root: Schema,
  flatten: Flatten,
  detail: number,
  maxChars: number,
  namesakes?: SchemaObject["properties"],
): string | undefined {
  let room = maxChars;

  function write(form: SchemaObject, level: number): string {
    if (--room < 0) return MORE;
    const { anyOf, ...rest } = form;
    const branches = anyOf?.map(flatten).filter((each) => each.type !== "null" && Object.keys(each).length);
    if (branches?.length && !form.properties) {
      const texts = branches.slice(0, MOST_BRANCHES).map((branch) => write(merge(rest, branch), level));
      return [...new Set([...texts, ...(branches.length > MOST_BRANCHES ? [MORE] : [])])].join("|");
    }
    const types = typesOf(form);
    const isTooDeep = level >= Math.max(detail, DEEPEST_REQUIRED);
    if (form.items || types?.includes("array")) {
      const items = flatten(form.items ?? true);
      // Lists of lists count as a level, or one that holds itself would never end.
      return isTooDeep && items.items ? `[${MORE}]` : `[${write(items, items.items ? level + 1 : level)}]`;
    }
    if (!form.properties && !form.required && !types?.includes("object"))
      return scalarOf(form, detail > 0 ? CHOICE_CHARS.most : CHOICE_CHARS.least);

    const object = withBranchFields(form, flatten);
    const count = Object.keys(object.properties ?? {}).length;
    if (count === 0 && !object.required?.length) return "object";
    const shown = level < detail ? membersOf(object) : isTooDeep ? [] : requiredOf(object);
    const texts = shown.map(({ name, key, schema }) => {
      if ((room -= key.length) < 0) return MORE;
      const comment = level === 0 && own(namesakes, name) ? commentOn(flatten(schema)) : "";
      return typed(key, write(flatten(schema), level + 1)) + comment;
    });
    return braces(texts, shown.length === 0 || shown.length < count);
  }

  const text = write(flatten(root), 0);
  return room < 0 ? undefined : text;
}
