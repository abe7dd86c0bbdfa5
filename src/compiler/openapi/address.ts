import { posix } from "node:path";
import { unescape as decode } from "node:querystring";
import { type DataPath, valueAt } from "../source/source.ts";

/** The syntax of a `$ref`: an address, which may be empty, then `#` and a JSON pointer or an anchor. */

export const isRemote = (ref: string): boolean => /^([a-z][a-z\d+.-]*:|\/\/)/i.test(ref);

export function splitReference(ref: string): [address: string, fragment: string] {
  const hash = ref.indexOf("#");
  return hash < 0 ? [ref, ""] : [ref.slice(0, hash), ref.slice(hash + 1)];
}

/** The file that `address` means when it is written in `referrer`. */
export function fileAt(address: string, referrer: string): string {
  if (address === "") return referrer;
  const path = decode(address).replaceAll("\\", "/");
  return posix.isAbsolute(path) ? path : posix.join(posix.dirname(referrer), path);
}

export const isPointer = (fragment: string): boolean => fragment === "" || fragment.startsWith("/");

/** RFC 6901. */
export const keysOfPointer = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

/** Where `pointer` leads from `start`, if anything is there. */
export function followPointer(data: unknown, start: DataPath, pointer: string): DataPath | undefined {
  // A pointer should be percent-encoded, but a name with a `%` in it often is not.
  return [decode(pointer), pointer]
    .map((spelling) => [...start, ...keysOfPointer(spelling)])
    .find((path) => valueAt(data, path) !== undefined);
}

export const pointerTo = (path: DataPath): string =>
  path
    .map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1").replaceAll("%", "%25")}`)
    .join("");
