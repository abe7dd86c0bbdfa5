import {
  type AliasEvent,
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import type { KeyRange, Positions } from "./positions.ts";
import { duplicateKey, MAX_DEPTH, SyntaxFault, TOO_DEEP } from "./syntax.ts";

const MAX_ALIASED_MEGABYTES = 50;
/** What a value counts as, besides its text. */
const BYTES_PER_VALUE = 10;

export const UNQUOTED_TEMPLATE =
  'YAML reads an unquoted {{...}} as an object. Put the whole value in quotes: "{{...}}".';

type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;

/** A value's size and depth with every alias written out. */
interface Extent {
  bytes: number;
  depth: number;
}

/**
 * Refuses what would be unsafe or ambiguous to build from a YAML parser's events, marks keys as
 * strings, and fills in `positions`.
 */
export function walkEvents(text: string, events: Event[], positions?: Positions): void {
  /** An anchor's `extent` is undefined while its value is still being read. */
  const anchors = new Map<string, { node: number; extent?: Extent }>();
  let aliasedBytes = 0;
  let index = 0;
  let offset = 0;

  function fail(message: string): never {
    throw new SyntaxFault(text, offset, message);
  }

  /** The next value of the current collection or document. Undefined at its end. */
  function next(): NodeEvent | undefined {
    const event = events[index++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    // An empty scalar has no place of its own.
    offset = Math.max(offset, startOf(event, text));
    return event;
  }

  function visit(event: NodeEvent, key?: KeyRange): Extent {
    const node = positions?.open(offset, key) ?? 0;
    const name = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    let extent: Extent;
    if (event.type === EVENT_ID.ALIAS) {
      extent = visitAlias(name ?? "", node);
    } else {
      if (name) anchors.set(name, { node });
      const isScalar = event.type === EVENT_ID.SCALAR;
      extent = isScalar ? extentOfScalar(event) : visitCollection(event);
      if (name && anchors.get(name)?.extent === undefined) anchors.set(name, { node, extent });
    }
    positions?.close(node);
    return extent;
  }

  function visitAlias(name: string, node: number): Extent {
    const anchor = anchors.get(name);
    if (!anchor) fail(`No anchor is named &${name}. If *${name} is meant as text, put it in quotes.`);
    if (!anchor.extent) fail(`The alias *${name} is inside its own anchor. Use $ref for a recursive schema.`);
    aliasedBytes += anchor.extent.bytes;
    if (aliasedBytes > MAX_ALIASED_MEGABYTES * 1e6) {
      fail(`This file's aliases stand for more than ${MAX_ALIASED_MEGABYTES} MB, which is the limit.`);
    }
    positions?.alias(node, anchor.node);
    return anchor.extent;
  }

  function visitCollection(collection: MappingEvent | SequenceEvent): Extent {
    const extent = { bytes: BYTES_PER_VALUE, depth: 0 };
    const keys = collection.type === EVENT_ID.MAPPING ? new Set<string>() : undefined;
    for (let event = next(); event; event = next()) {
      const key = keys && visitKey(event, keys, collection);
      const child = visit(key ? (next() ?? event) : event, key);
      extent.bytes += child.bytes + (key ? key[1] - key[0] : 0);
      extent.depth = Math.max(extent.depth, child.depth + 1);
    }
    if (extent.depth > MAX_DEPTH) fail(TOO_DEEP);
    return extent;
  }

  function visitKey(event: NodeEvent, keys: Set<string>, parent: MappingEvent | SequenceEvent): KeyRange {
    if (event.type === EVENT_ID.ALIAS) return [event.anchorStart, event.anchorEnd];
    if (event.type !== EVENT_ID.SCALAR) {
      fail(
        parent.style === COLLECTION_STYLE.FLOW ? UNQUOTED_TEMPLATE : "A key must be text. Put it in quotes.",
      );
    }
    const key = getScalarValue(text, event);
    if (keys.has(key)) fail(duplicateKey(key));
    keys.add(key);
    if (event.anchorStart >= 0) {
      anchors.set(text.slice(event.anchorStart, event.anchorEnd), { node: 0, extent: extentOfScalar(event) });
    }
    if (event.style !== SCALAR_STYLE.PLAIN) return [event.valueStart - 1, event.valueEnd + 1];
    // As a number, the key `1.10` would come back as "1.1".
    if (/^[\w.+~-]+$/.test(key)) event.style = SCALAR_STYLE.SINGLE_QUOTED;
    return event.valueStart < 0 ? [offset, offset] : [event.valueStart, event.valueEnd];
  }

  let hasContent = false;
  while (index < events.length) {
    const root = next();
    if (!root || (root.type === EVENT_ID.SCALAR && root.valueStart < 0)) continue;
    if (hasContent) fail("A second YAML document starts here. Keep one document in a file.");
    hasContent = true;
    visit(root);
  }
}

/** A scalar starts with whatever marks it as a string. */
function startOf(event: NodeEvent, text: string): number {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  if (event.type !== EVENT_ID.SCALAR) return event.start;
  if (event.style !== SCALAR_STYLE.PLAIN) return event.valueStart - 1;
  return text.slice(event.tagStart, event.tagEnd) === "!!str" ? event.tagStart : event.valueStart;
}

function extentOfScalar(event: ScalarEvent): Extent {
  return { bytes: BYTES_PER_VALUE + event.valueEnd - event.valueStart, depth: 0 };
}
