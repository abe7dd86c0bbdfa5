import { objectIn } from "../../formats/json/objects.ts";
import type { Operation } from "./api.ts";
import type { Context } from "./context.ts";
import { type Fields, textsIn } from "./fields.ts";
import { encodingOf, essenceOf, isMediaType, isRange } from "../../formats/http/media-type.ts";
import { BrokenReference } from "./references.ts";

type Responses = Pick<Operation, "accept" | "output" | "expectsRedirect">;

/** What the document says of an operation's responses, apart from their schemas. */
export function readResponses(operation: Fields, context: Context): Responses {
  const responses = new Map(
    Object.entries(objectIn(operation.responses)).map(([status, each]) => [status, followed(each, context)]),
  );
  const offered = offeredTypes(operation, responses, context).filter(isMediaType);
  const json = offered.filter((type) => encodingOf(type) === "json" && !isRange(type));
  const best = json.find((type) => essenceOf(type) === "application/json") ?? json[0];
  const headers = [...responses.values()].flatMap((response) => Object.keys(objectIn(response.headers)));
  const mayBeHtml = offered.some((type) => isRange(type) || /html|octet-stream/i.test(type));
  return {
    // JSON where a successful response offers it, or else whatever is offered.
    accept: best ?? ([...new Set(offered)].join(", ") || undefined),
    output: {
      ...(headers.length > 0 && { declaredHeaders: [...new Set(headers.map((name) => name.toLowerCase()))] }),
      ...(best !== undefined && !mayBeHtml && { expectsJson: true }),
    },
    expectsRedirect: ["302", "303", "307"].some((status) => responses.has(status)),
  };
}

function offeredTypes(operation: Fields, responses: Map<string, Fields>, context: Context): string[] {
  if (context.version === "2.0") return textsIn(operation.produces ?? context.root.produces);
  const successes = [...responses.keys()].filter((status) => status.startsWith("2"));
  return (successes.length > 0 ? successes : ["default"]).flatMap((status) =>
    Object.keys(objectIn(responses.get(status)?.content)),
  );
}

function followed(response: unknown, { references }: Context): Fields {
  try {
    return references.follow(response);
  } catch (error) {
    // The request can be made without knowing what comes back.
    if (error instanceof BrokenReference) return {};
    throw error;
  }
}
