import { hash } from "node:crypto";
import type { OperationIdentity } from "./api.ts";

const LEGAL = /^[A-Za-z0-9_-]{1,64}$/;
/** Some clients put the server's name in front and still allow only 64 characters. */
const PREFERRED_LENGTH = 46;
const HASH_LENGTH = 6;
const WORD = /-*(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+)\d*/g;

/**
 * A name for each operation. It depends on that operation alone, unless two want the same one. Then the
 * operation that spells it most exactly keeps it, and the other's gains a hash of its method and path.
 */
export function toolNames<T extends OperationIdentity>(operations: readonly T[]): Map<T, string> {
  const claims = operations.map((operation) => ({ operation, ...claimOf(operation) }));
  const taken = new Set<string>();
  const names = new Map<T, string>();
  for (const { operation, name: wanted, stem } of claims.sort((a, b) => a.rank - b.rank)) {
    let name = wanted;
    for (let salt = ""; taken.has(name); salt += "+") name = withHash(stem, operation.label + salt);
    taken.add(name);
    names.set(operation, name);
  }
  return names;
}

/** The name before any shortening, which a model may work out from those of its neighbours. */
export function fullNameOf(operation: string, operationId = ""): string {
  const [method = "", path = ""] = operation.split(" ", 2);
  return nameFromId(operationId) ?? nameFromPath(method, path);
}

function claimOf(operation: OperationIdentity): { name: string; stem: string; rank: number } {
  const id = operation.operationId ?? "";
  if (LEGAL.test(id)) return { name: id, stem: id, rank: 0 };

  const fromId = nameFromId(id);
  const isReadable = fromId !== undefined;
  const full = fromId ?? nameFromPath(operation.method, operation.path);
  const fits = full.length <= PREFERRED_LENGTH;
  const stem =
    fits || isReadable ? full : nameFromPath(operation.method, operation.path.replace(/\{[^{}]*\}/g, ""));
  const name = fits ? full : withHash(stem, operation.label);
  const written = isReadable ? id : operation.path;
  const oddities = written.replace(/[A-Za-z0-9-]|\/(?!$)/g, "").length;
  return { name, stem, rank: (isReadable ? 1 : 2) + oddities / (oddities + 1) };
}

/** Undefined where too little is left to read, as of an id in a script other than Latin. */
function nameFromId(id: string): string | undefined {
  const name = legalSpelling(id);
  return /[a-z]/i.test(name) && name.length * 2 >= id.length ? name : undefined;
}

function nameFromPath(method: string, path: string): string {
  return legalSpelling(`${method.toLowerCase()}/${path.replaceAll("{", "/by/")}`);
}

function legalSpelling(text: string): string {
  const unaccented = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return unaccented
    .split(/[^A-Za-z0-9-]+/)
    .filter(Boolean)
    .join("_");
}

function withHash(name: string, identity: string): string {
  const suffix = `_${hash("sha256", identity).slice(0, HASH_LENGTH)}`;
  return shortened(name, PREFERRED_LENGTH - suffix.length) + suffix;
}

/** Drops words from the middle. The first segment, and the last segment's verb and final word, are kept. */
function shortened(name: string, length: number): string {
  const parts = name.split("_");
  const action = parts.pop() ?? "";
  const area = parts.length > 0 ? `${parts.shift()}_` : "";
  const [verb = "", ...words] = action.match(WORD) ?? [];
  const middle = [...parts.map((part) => `${part}_`), verb, ...words];

  let excess = name.length - length;
  const kept = middle.filter((piece, index) => {
    if (excess <= 0 || index === parts.length || index === middle.length - 1) return true;
    excess -= piece.length;
    return false;
  });
  return (area + kept.join("")).slice(0, length);
}
