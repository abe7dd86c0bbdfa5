import { exec, type JsonValue } from "jsonpath-rfc9535";
import { isObject, objectIn, own } from "../../formats/json/objects.ts";
import type { Problems } from "../source/problems.ts";
import { type DataPath, type Source, valueAt } from "../source/source.ts";
import { MAX_FILE_MEGABYTES } from "../source/syntax.ts";
import { type Fields, flagIn, textIn } from "./fields.ts";

class ActionFault extends Error {}

/** Applies each Overlay (1.0 or 1.1) in turn. Problems are still reported at the original file's lines. */
export function applyOverlays(document: Source, overlays: Source[], problems: Problems): Source {
  if (overlays.length === 0) return document;
  // The holder lets an action replace the root like any other value.
  const holder = { root: unshared(document.data) };
  const budget = { bytes: MAX_FILE_MEGABYTES * 1e6 };

  for (const overlay of overlays) {
    const { actions } = objectIn(overlay.data);
    if (!Array.isArray(actions)) {
      problems.error(overlay.placeOf(["actions"]), 'An Overlay needs "actions", a list.');
      continue;
    }
    for (const [index, action] of actions.entries()) {
      try {
        applyAction(holder, objectIn(action), budget);
      } catch (error) {
        if (!(error instanceof ActionFault)) throw error;
        problems.error(overlay.placeOf(["actions", index, "target"]), error.message);
      }
    }
  }

  const data = holder.root;
  return {
    ...document,
    data,
    textOf: (path) =>
      valueAt(data, path) === valueAt(document.data, path)
        ? document.textOf(path)
        : textIn(valueAt(data, path)),
  };
}

/**
 * A deep copy. Unlike `structuredClone`, it separates the objects that YAML aliases share, so that an action
 * changes only its target.
 */
const unshared = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

function applyAction(holder: { root: unknown }, action: Fields, budget: { bytes: number }): void {
  const targets = select(holder.root, action, "target").map((path) => ({
    parent: valueAt(holder, ["root", ...path].slice(0, -1)) as Fields | unknown[],
    key: String(path.at(-1) ?? "root"),
  }));
  if (flagIn(action.remove)) {
    if (targets.some(({ parent }) => parent === holder))
      throw new ActionFault("The whole document cannot be removed.");
    // From the end, so that removing an item does not move the next.
    for (const { parent, key } of targets.toSorted((a, b) => (Number(b.key) || 0) - (Number(a.key) || 0))) {
      if (Array.isArray(parent)) parent.splice(Number(key), 1);
      else delete parent[key];
    }
    return;
  }

  const update = JSON.stringify(action.copy === undefined ? action.update : copied(holder.root, action));
  if (update === undefined) throw new ActionFault('An action needs "update", "copy" or "remove: true".');
  budget.bytes -= update.length * targets.length;
  if (budget.bytes < 0)
    throw new ActionFault(`Overlays may add at most ${MAX_FILE_MEGABYTES} MB to a document.`);
  for (const { parent, key } of targets) {
    const target = valueAt(parent, [key]);
    const value: unknown = JSON.parse(update);
    if (isObject(target) && !isObject(value)) {
      throw new ActionFault("The target is an object, so it can only be updated with an object.");
    }
    define(parent, key, Array.isArray(target) ? target.concat(value) : merged(target, value));
  }
}

function copied(root: unknown, action: Fields): unknown {
  const [path = [], ...others] = select(root, action, "copy");
  if (others.length > 0)
    throw new ActionFault(`"copy" must match one value, but matches ${others.length + 1}.`);
  return valueAt(root, path);
}

function select(root: unknown, action: Fields, field: "target" | "copy"): DataPath[] {
  const expression = action[field];
  if (typeof expression !== "string") throw new ActionFault(`An action's "${field}" must be a JSONPath.`);
  const paths = new Map<string, DataPath>();
  try {
    exec(root as JsonValue, expression, (_, path) => paths.set(JSON.stringify(path), path.map(unescapeKey)));
  } catch (error) {
    throw new ActionFault(`The ${field} ${expression} is not RFC 9535 JSONPath: ${(error as Error).message}`);
  }
  // An error, since an action that was to remove something would otherwise leave it exposed.
  if (paths.size === 0) throw new ActionFault(`The ${field} ${expression} matches nothing in the document.`);
  return [...paths.values()];
}

/** The library gives keys as they stand between the single quotes of a normalised path. */
function unescapeKey(key: string | number): string | number {
  if (typeof key === "number") return key;
  return key.replace(/\\(u[\da-f]{4}|.)/g, (escape) => (escape === "\\'" ? "'" : JSON.parse(`"${escape}"`)));
}

function merged(target: unknown, update: unknown): unknown {
  if (Array.isArray(target) && Array.isArray(update)) return target.concat(update);
  if (!isObject(target) || !isObject(update)) return update;
  for (const [key, value] of Object.entries(update)) define(target, key, merged(own(target, key), value));
  return target;
}

/** Plain assignment would treat the key `__proto__` specially. */
function define(parent: object, key: string, value: unknown): void {
  Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
}
