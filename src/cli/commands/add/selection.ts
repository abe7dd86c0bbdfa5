import { nameGlob } from "../../../formats/text/glob.ts";
import type { Api } from "../../../compiler/openapi/api.ts";
import type { Selector } from "../../../compiler/spec/file/format.ts";
import { CliError } from "../../terminal/error.ts";

/** What the flags, or the picker, ask for. Writes are exposed only by name, or with `writes`. */
export interface Selection {
  tags?: string[];
  operations?: string[];
  writes?: boolean;
}

/** The value of `api.expose`. */
export function exposeFor({ tags, operations, writes }: Selection, api: Api): Selector[] {
  const named = operations ? [{ operations }] : [];
  if (writes) return tags ? [{ tags }, ...named] : operations ? named : ["all"];
  if (operations && !tags) return named;

  const patterns = tags?.map(nameGlob);
  const tagged = api.operations.filter(
    (each) => patterns?.some((pattern) => each.tags.some((tag) => pattern.test(tag))) ?? true,
  );
  const reads = tagged.filter(({ hints }) => hints.readOnlyHint);
  if (reads.length === 0 && tagged.length > 0)
    throw new CliError(
      "None of these operations only reads. Choose some with --operations, or take them all with --writes.",
    );
  if (!tags) return ["reads"];
  return [{ tags, readOnly: true }, ...named];
}
