import type { ObjectContext } from "../../core/context.ts";
import { askHost } from "../store/ask.ts";
import type { Entry } from "../model/entry.ts";
import { mergeLists } from "./list.ts";
import type { Query } from "./query.ts";
import { mergeSummaries, type Summary } from "./summary.ts";

/** The free plan allows a request 50 subrequests, and one may be retried. */
const FAN_OUT = 24;

export type Answer<Q extends Query = Query> = Q extends { kind: "list" } ? Entry[] : Summary;

/**
 * One answer from these callers' logs. Beyond `FAN_OUT` they are shared among readers: objects that store
 * nothing, and have subrequests of their own. It throws rather than leave a caller out.
 */
export async function gather(
  context: ObjectContext,
  query: Query,
  ids: string[],
  name: string,
): Promise<Answer> {
  const text = JSON.stringify(query);
  const share = Math.max(FAN_OUT, Math.ceil(ids.length / FAN_OUT));
  const asking =
    ids.length <= FAN_OUT
      ? ids.map((id) => askHost(context, id, (host) => host.readActivity(text)))
      : Array.from({ length: Math.ceil(ids.length / share) }, (_, index) => {
          const [reader, part] = [`${name}.${index}`, ids.slice(index * share, (index + 1) * share)];
          return askHost(context, reader, (host) => host.readActivity(text, part, reader));
        });
  const answers = (await Promise.all(asking)).map((answer): unknown => {
    if (answer === undefined) throw new Error("A caller's log could not be read.");
    return JSON.parse(answer);
  });
  return query.kind === "list"
    ? mergeLists(answers as Entry[][], query)
    : mergeSummaries(answers as Summary[]);
}
