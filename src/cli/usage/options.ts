import { statSync } from "node:fs";
import { InvalidArgumentError, Option } from "commander";
import { SERVER_NAME } from "../../compiler/source/spec-files.ts";
import { DEFAULT_PORT } from "../workerd/platform.ts";

/** Options that several commands take, and parsers for their values. */

function parsePort(written: string): number {
  if (!/^\d{1,5}$/.test(written) || Number(written) > 65_535)
    throw new InvalidArgumentError("It must be a number from 0 to 65535.");
  return Number(written);
}

export function parseCount(written: string): number {
  if (!/^[1-9]\d{0,8}$/.test(written)) throw new InvalidArgumentError("It must be a whole number, from 1.");
  return Number(written);
}

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A span back from now, a date, or a time. One with no zone is in UTC, as the log's own are. */
export function parseSince(written: string): string {
  const [, amount, unit] = /^(\d{1,4})([smhd])$/.exec(written) ?? [];
  if (unit)
    return new Date(Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]).toISOString();
  const iso = written.replace(" ", "T");
  if (/^\d{4}-\d\d-\d\d/.test(iso) && !Number.isNaN(Date.parse(iso))) return iso;
  throw new InvalidArgumentError(
    "It must be a span such as 30m, 24h or 7d, or a time such as 2027-01-02T15:00Z.",
  );
}

export function parseFolder(written: string): string {
  if (statSync(written, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new InvalidArgumentError("It must be a folder.");
  return written;
}

export function parseServerName(written: string): string {
  if (!SERVER_NAME.test(written))
    throw new InvalidArgumentError("It takes at most 64 letters, digits, dots, dashes and underscores.");
  return written;
}

/** Comma-separated, repeated, or both. */
export const parseList = (written: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...written
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean),
];

export function parsePair(written: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(written) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("It must be name=value.");
  return { ...earlier, [name]: value };
}

function parseHeader(written: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):([ -~]*)$/.exec(written) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError(`It must be "Name: value".`);
  return { ...earlier, [name.toLowerCase()]: value.trim() };
}

export const portOption = (port = DEFAULT_PORT) =>
  new Option("--port <n>", "the port on 127.0.0.1; 0 takes a free one").argParser(parsePort).default(port);
export const jsonOption = () => new Option("--json", "print JSON");
export const envOption = () =>
  new Option(
    "-e, --env <name>",
    "use this Wrangler environment's variables and secrets (default: CLOUDFLARE_ENV)",
  );
export const envFileOption = () =>
  new Option("--env-file <file>", "read secrets and variables from this file too");
export const headerOption = (description: string) =>
  new Option("-H, --header <header>", description).argParser(parseHeader);
export const yesOption = () => new Option("-y, --yes", "ask nothing, and take the defaults");
