import type { Context } from "./context.ts";
import { type Fields, objectIn, textsIn } from "./fields.ts";
import { encodingOf, essenceOf, isMediaType, isRange } from "../../formats/http/media-type.ts";
import { BrokenReference } from "./references.ts";

/** The `Accept` header: JSON where a successful response offers it, or else whatever is offered. */
export function acceptOf(operation: Fields, context: Context): string | undefined {
  const offered = offeredTypes(operation, context).filter(isMediaType);
  const json = offered.filter((type) => encodingOf(type) === "json" && !isRange(type));
  const best = json.find((type) => essenceOf(type) === "application/json") ?? json[0];
  return best ?? ([...new Set(offered)].join(", ") || undefined);
}

function offeredTypes(operation: Fields, context: Context): string[] {
  if (context.version === "2.0") return textsIn(operation.produces ?? context.root.produces);
  const responses = objectIn(operation.responses);
  const successes = Object.keys(responses).filter((status) => status.startsWith("2"));
  return (successes.length > 0 ? successes : ["default"]).flatMap((status) => {
    try {
      return Object.keys(objectIn(context.references.follow(responses[status]).content));
    } catch (error) {
      // The request can be made without knowing what comes back.
      if (error instanceof BrokenReference) return [];
      throw error;
    }
  });
}
