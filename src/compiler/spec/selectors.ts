import { nameGlob, pathGlob } from "../../formats/text/glob.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { hintsOf } from "../openapi/hints.ts";
import type { Api, Operation, OperationIdentity, SkippedOperation } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import type { Selector } from "./format.ts";

type Candidate = Operation | SkippedOperation;
type Field = keyof Exclude<Selector, string>;

const namesOf = (operation: Candidate): string[] =>
  [operation.operationId ?? [], "toolName" in operation ? operation.toolName : [], operation.label].flat();

const FIELDS: Record<
  Field,
  { valuesOf(operation: Candidate): string[]; pattern(glob: string): Pick<RegExp, "test"> }
> = {
  operations: { valuesOf: namesOf, pattern: nameGlob },
  tags: { valuesOf: ({ tags }) => tags, pattern: nameGlob },
  methods: { valuesOf: ({ method }) => [method], pattern: (glob) => nameGlob(glob.toUpperCase()) },
  paths: { valuesOf: ({ path }) => [path], pattern: pathGlob },
};

/** The operations that a key such as `expose` names. Whatever matches nothing is reported: it is a typo. */
export function selectOperations(
  selectors: Selector[],
  site: Site,
  all: Candidate[],
  checkEntry?: (matched: Candidate[], entry: Site) => void,
): Set<OperationIdentity> {
  return new Set(
    selectors.flatMap((selector, index) => {
      const at = Array.isArray(site.value) ? site.at(index) : site;
      const errorsBefore = site.problems.errorCount;
      const selected = select(selector, at, all);
      if (selected.length === 0 && all.length > 0 && site.problems.errorCount === errorsBefore)
        at.error(`This entry of ${String(site.path.at(-1))} matches no operation.`);
      checkEntry?.(selected, at);
      return selected;
    }),
  );
}

function select(selector: Selector, site: Site, all: Candidate[]): Candidate[] {
  if (selector === "all") return all;
  if (selector === "reads")
    return all.filter((each) => ("hints" in each ? each.hints : hintsOf(each)).readOnlyHint);
  const fields = Object.entries(selector) as [Field, string[]][];
  if (fields.length === 0) site.error("Name some operations, tags, methods or paths, or write all.");
  const matches = fields.map(
    ([field, globs]) =>
      new Set(globs.flatMap((glob, index) => matching(field, glob, site.at(field, index), all))),
  );
  return all.filter((operation) => matches.every((matched) => matched.has(operation)));
}

function matching(field: Field, glob: string, site: Site, all: Candidate[]): Candidate[] {
  const { valuesOf, pattern } = FIELDS[field];
  const wanted = pattern(glob);
  const matched = all.filter((operation) => valuesOf(operation).some((value) => wanted.test(value)));
  if (matched.length === 0)
    site.error(
      `"${glob}" matches none of the document's ${field}.${didYouMean(glob, all.flatMap(valuesOf))}`,
    );

  if (field === "paths" && site.path.includes("exclude") && glob.endsWith("/*")) {
    const deeper = pathGlob(`${glob}/*/**`);
    if (all.some(({ path }) => deeper.test(path)))
      site.warn(`"${glob}" excludes one level only. Write "${glob}*" for all below it.`);
  }
  return matched;
}

/** The operation that a tool or a preview names. */
export function operationAt(site: Site, api: Api): Operation | undefined {
  const written = site.text
    .replace(/^[a-z]+(?= +\/)/i, (method) => method.toUpperCase())
    .replace(/ +\//, " /");
  const all = [...api.operations, ...api.skipped];
  const exact = all.filter(({ operationId, label }) => operationId === site.text || label === written);
  const [found, ...others] =
    exact.length > 0 ? exact : all.filter((operation) => namesOf(operation).includes(written));
  if (!found)
    return site.error(
      `The document has no operation "${site.text}".${didYouMean(written, all.flatMap(namesOf))}`,
    );
  if (others.length > 0)
    return site.error(
      `Several operations have the id "${site.text}". Name one by its path, such as "${found.label}".`,
    );
  return "reason" in found
    ? site.error(`The operation ${found.label} cannot be used: ${found.reason}`)
    : found;
}
