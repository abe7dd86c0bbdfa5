import { objectIn } from "../../formats/json/objects.ts";
import { encodingOf } from "../../formats/http/media-type.ts";
import type { DeclaredResult } from "./api.ts";
import type { Context } from "./context.ts";
import type { Fields } from "./fields.ts";

/** The schema of an operation's first successful JSON response, as the document wrote it. */
export function declaredResult(operation: Fields, { references }: Context): DeclaredResult {
  const resolve = (ref: string) => references.peek(ref);
  const responses = objectIn(operation.responses);
  const successes = Object.keys(responses).filter((status) => status.startsWith("2"));
  // `default` alone is the success. Beside other statuses it is the error.
  const statuses = Object.keys(responses).length === 1 && responses.default ? ["default"] : successes;
  const schemas = statuses.flatMap((status) => {
    const { schema, content } = references.peekAtEnd(responses[status]);
    const json = Object.entries(objectIn(content)).find(
      ([type]) => type === "*/*" || encodingOf(type) === "json",
    );
    return schema ?? objectIn(json?.[1]).schema ?? [];
  });
  return { schema: schemas[0], resolve };
}
