import { channel } from "node:diagnostics_channel";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Place, Problems } from "./problems.ts";
import { parseJson } from "./json.ts";
import type { Positions } from "./positions.ts";
import { type Source, valueAt } from "./source.ts";
import { MAX_FILE_MEGABYTES, type Parsed, SyntaxFault } from "./syntax.ts";
import { parseYaml } from "./yaml.ts";

/** Tells `postern dev` what to watch, missing files included. */
const reads = channel("postern:read");

/** A file that cannot be read is reported at `referredFrom`; a fault inside it, at its own line. */
export function readSource(
  projectDir: string,
  file: string,
  problems: Problems,
  referredFrom?: Place,
): Source | undefined {
  const read = readProjectFile(projectDir, file);
  if ("text" in read) return parseSource(read.file, read.text, problems);
  problems.error(referredFrom ?? { file: read.file, line: 1 }, `${read.file} ${read.failure}.`);
  return undefined;
}

/** `failure` completes a sentence that starts with the file's name. */
export function readProjectFile(
  projectDir: string,
  written: string,
): { file: string } & ({ text: string } | { failure: string }) {
  const path = resolve(projectDir, written);
  reads.publish(path);
  const file = relative(projectDir, path).replaceAll(sep, "/") || ".";
  const outside = { file, failure: "is outside the project. Copy it into the project" };
  if (!isInside(projectDir, path)) return outside;
  try {
    if (!isInside(realpathSync(projectDir), realpathSync(path))) return outside;
    const stats = statSync(path);
    if (!stats.isFile()) return { file, failure: "is not a file" };
    if (stats.size > MAX_FILE_MEGABYTES * 1e6) {
      return { file, failure: `is larger than ${MAX_FILE_MEGABYTES} MB, which is the limit` };
    }
    return { file, text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      return { file, failure: "is not UTF-8 text (it may be UTF-16 or Latin-1). Save it as UTF-8" };
    }
    return { file, failure: code === "ENOENT" ? "does not exist" : `cannot be read (${code})` };
  }
}

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

export function parseSource(file: string, text: string, problems: Problems): Source | undefined {
  try {
    return sourceOf(file, text, parse(file, text.replace(/^\uFEFF/, "")));
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    problems.error({ file, line: error.line }, error.message);
    return undefined;
  }
}

function parse(file: string, text: string): Parsed {
  if (/^\s*[{[/]/.test(text)) {
    try {
      return parseJson(text);
    } catch (error) {
      // In a file not named `.json`, it may be YAML in flow style.
      if (/\.json$/i.test(file)) throw error;
    }
  }
  const parsed = parseYaml(text);
  if (parsed.data === undefined) throw new SyntaxFault(text, 0, "The file is empty.");
  return parsed;
}

const singleSpaced = (text: string): string => text.replace(/\s+/g, " ");

function sourceOf(file: string, text: string, parsed: Parsed): Source {
  let known: Positions | undefined;
  const positions = (): Positions => (known ??= parsed.positions());
  return {
    file,
    data: parsed.data,
    placeOf: (path) => ({ file, line: positions().lineOf(path) }),
    isBareNumber(path) {
      const value = valueAt(parsed.data, path);
      if (typeof value !== "string") return typeof value === "number";
      return /^-?[1-9]\d{15,}$/.test(value) && /^[-+\d]/.test(positions().wordAt(path) ?? "");
    },
    isFolded: (line) => !text.includes(line) && singleSpaced(text).includes(singleSpaced(line)),
    textOf(path) {
      const value = valueAt(parsed.data, path);
      if (typeof value === "string") return value;
      return typeof value === "number" || typeof value === "boolean" ? positions().wordAt(path) : undefined;
    },
  };
}
