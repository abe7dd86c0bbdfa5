import { type Flatten, withBranchFields } from "../../formats/json-schema/flatten.ts";
import { type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";
import { fieldsOf, keyOf, MORE, scalarOf, STRING, typed } from "./notation.ts";

export interface ResultOptions {
  maxChars: number;
  /** With types, and several fields of each inner object. Otherwise names alone, as in `user.login`. */
  isDetailed?: boolean;
  /** Names that `redact` removes. */
  hidden?: string[];
}

/** From the most telling name to the least, without case or separators. */
const RANKS = [
  // These come before `name`, which a user's schema often declares and the response leaves out.
  /^(?:login|username)$/,
  /^(?:name|title|displayname|subject)$/,
  /^(?:id|number|key|sha|path|fullname|state|status|total(?:count)?|count)$/,
  /^(?:content|message|text|body|type|email|user|author|owner|labels|tags|assignees|amount|created(?:at)?)$/,
  /^(?!.*(?:urls?|href|links|nodeid|etag)$|odata)/,
];
const [LABEL, IDENTITY] = [1, 2];
const WRAPPERS = /^(?:data|results?|value|items|records|response)$/;
const MOST_ENVELOPE_FIELDS = 8;
const DEEPEST_ENVELOPE = 3;
const INNER_CHARS = 50;
const LEAST_INNER_CHARS = 24;
const CHOICE_CHARS = 120;

function rankOf(name: string): number {
  const plain = name.toLowerCase().replace(/[^a-z]/g, "");
  const rank = RANKS.findIndex((pattern) => pattern.test(plain));
  return rank < 0 ? RANKS.length : rank;
}

/** A plain name, such as `size`, is more central than `allow_squash_merge`. */
const wordCount = (name: string): number => name.split(/[_-]|(?<=[a-z])(?=[A-Z])/).length;

/** What a tool returns, in about `maxChars`, with the fields that tasks need most. Empty if nothing is known. */
export function resultSignature(root: Schema, flatten: Flatten, options: ResultOptions): string {
  const { isDetailed, hidden = [] } = options;

  const listBranchOf = ({ anyOf }: SchemaObject) => anyOf?.map(flatten).find(isList);

  /** The record at the bottom of any lists, and how many lists there are. */
  function unwrap(schema: Schema): { record: SchemaObject; lists: number } {
    let [record, lists] = [withBranchFields(schema, flatten), 0];
    while (lists < DEEPEST_ENVELOPE) {
      const list = record.properties ? record : (listBranchOf(record) ?? record);
      if (!isList(list)) break;
      [record, lists] = [withBranchFields(list.items ?? true, flatten), lists + 1];
    }
    return { record, lists };
  }

  const ranked = (record: SchemaObject) =>
    fieldsOf(record)
      .filter(([name]) => !hidden.includes(name))
      .map(([name, schema]) => ({ name, schema, rank: rankOf(name) }))
      .sort((a, b) => a.rank - b.rank || wordCount(a.name) - wordCount(b.name));

  function brief(name: string, schema: Schema, share = 0): string {
    const { record, lists } = unwrap(schema);
    const [label] = ranked(record);
    if (label && share >= LEAST_INNER_CHARS) return `${keyOf(name)}:${inLists(inner(record, share), lists)}`;
    const path = keyOf(name) + "[]".repeat(lists);
    if (label && label.rank <= IDENTITY) return `${path}.${keyOf(label.name)}`;
    return label ? `${path}:{${MORE}}` : path;
  }

  function detailed(name: string, schema: Schema): string {
    const { record, lists } = unwrap(schema);
    const scalar = record.type ? scalarOf(record, CHOICE_CHARS) : lists > 0 ? MORE : STRING;
    return typed(keyOf(name), inLists(record.properties ? inner(record, INNER_CHARS) : scalar, lists));
  }

  function inner(record: SchemaObject, maxChars: number): string {
    const fields = ranked(record).map((field) => () => brief(field.name, field.schema));
    return fitted(fields, maxChars);
  }

  function write(schema: Schema, maxChars: number, level: number): string {
    const { record, lists } = unwrap(schema);
    const fields = ranked(record);
    if (fields.length === 0) return inLists(record.type ? scalarOf(record, CHOICE_CHARS) : "", lists);

    // An envelope, such as `{total, items}`, gives most of its room to the records in it.
    const mayWrap = level < DEEPEST_ENVELOPE && fields.length <= MOST_ENVELOPE_FIELDS && lists === 0;
    const isRecord = fields.some(({ name, rank }) => rank <= LABEL || name === "id");
    const held = (mayWrap && !isRecord ? fields : []).find(({ name, schema }) => {
      const inner = unwrap(schema);
      return inner.record.properties && (inner.lists > 0 || fields.length <= 2 || WRAPPERS.test(name));
    });
    const others = fields.filter((field) => field !== held);
    const share = held ? 0 : (0.75 * maxChars) / fields.length;
    const texts = others.map(
      (field) => () => (isDetailed ? detailed : brief)(field.name, field.schema, share),
    );
    if (held) texts.unshift(() => `${keyOf(held.name)}:${write(held.schema, maxChars * 0.75, level + 1)}`);
    return inLists(fitted(texts, maxChars) + (listBranchOf(record) ? `|[${MORE}]` : ""), lists);
  }

  return write(root, options.maxChars, 0);
}

const isList = (schema: SchemaObject): boolean => Boolean(schema.items ?? typesOf(schema)?.includes("array"));

const inLists = (text: string, lists: number): string =>
  lists === 0 ? text : `${"[".repeat(lists)}${text || MORE}${"]".repeat(lists)}`;

/** As many of the fields as fit, and at least one. */
function fitted(fields: (() => string)[], maxChars: number): string {
  const texts: string[] = [];
  let room = maxChars;
  for (const field of fields) {
    const text = field();
    room -= text.length + 1;
    if (room < 0 && texts.length > 0) return `{${texts},${MORE}}`;
    texts.push(text);
  }
  return `{${texts}}`;
}
