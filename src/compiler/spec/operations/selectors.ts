import { nameGlob, pathGlob } from "../../../formats/text/glob.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import { hintsOf } from "../../openapi/hints.ts";
import type { Api, Operation, OperationIdentity, SkippedOperation } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { Selector } from "../file/format.ts";

type Candidate = Operation | SkippedOperation;
type Field = Exclude<keyof Exclude<Selector, string>, "readOnly">;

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
  node: SourceNode,
  all: Candidate[],
  checkEntry?: (matched: Candidate[], entry: SourceNode) => void,
): Set<OperationIdentity> {
  return new Set(
    selectors.flatMap((selector, index) => {
      const at = node.item(index);
      const errorsBefore = node.problems.errorCount;
      const selected = select(selector, at, all);
      if (selected.length === 0 && all.length > 0 && node.problems.errorCount === errorsBefore)
        at.error(`This entry of ${String(node.path.at(-1))} matches no operation.`);
      checkEntry?.(selected, at);
      return selected;
    }),
  );
}

const isRead = (each: Candidate): boolean => ("hints" in each ? each.hints : hintsOf(each)).readOnlyHint;

function select(selector: Selector, node: SourceNode, all: Candidate[]): Candidate[] {
  if (selector === "all") return all;
  if (selector === "reads") return all.filter(isRead);
  const { readOnly, ...named } = selector;
  const fields = Object.entries(named) as [Field, string[]][];
  if (fields.length === 0 && readOnly === undefined)
    node.error("Name some operations, tags, methods or paths, or write all.");
  const matches = fields.map(
    ([field, globs]) =>
      new Set(globs.flatMap((glob, index) => matching(field, glob, node.at(field, index), all))),
  );
  return all.filter(
    (operation) =>
      matches.every((matched) => matched.has(operation)) &&
      (readOnly === undefined || isRead(operation) === readOnly),
  );
}

function matching(field: Field, glob: string, node: SourceNode, all: Candidate[]): Candidate[] {
  const { valuesOf, pattern } = FIELDS[field];
  const wanted = pattern(glob);
  const matched = all.filter((operation) => valuesOf(operation).some((value) => wanted.test(value)));
  if (matched.length === 0)
    node.error(
      `"${glob}" matches none of the document's ${field}.${didYouMean(glob, all.flatMap(valuesOf))}`,
    );

  if (field === "paths" && node.path.includes("exclude") && glob.endsWith("/*")) {
    const deeper = pathGlob(`${glob}/*/**`);
    if (all.some(({ path }) => deeper.test(path)))
      node.warn(`"${glob}" excludes one level only. Write "${glob}*" for all below it.`);
  }
  return matched;
}

/** The operation that a tool or a preview names. */
export function operationAt(node: SourceNode, api: Api): Operation | undefined {
  const written = node.text
    .replace(/^[a-z]+(?= +\/)/i, (method) => method.toUpperCase())
    .replace(/ +\//, " /");
  const all = [...api.operations, ...api.skipped];
  const exact = all.filter(({ operationId, label }) => operationId === node.text || label === written);
  const [found, ...others] =
    exact.length > 0 ? exact : all.filter((operation) => namesOf(operation).includes(written));
  if (!found)
    return node.error(
      `The document has no operation "${node.text}".${didYouMean(written, all.flatMap(namesOf))}`,
    );
  if (others.length > 0)
    return node.error(
      `Several operations have the id "${node.text}". Name one by its path, such as "${found.label}".`,
    );
  return "reason" in found
    ? node.error(`The operation ${found.label} cannot be used: ${found.reason}`)
    : found;
}
