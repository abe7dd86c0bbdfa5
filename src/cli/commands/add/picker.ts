import { autocompleteMultiselect, select } from "@clack/prompts";
import { counted } from "../../../formats/text/format.ts";
import { answerTo } from "../../terminal/prompts.ts";
import { oneLine } from "../../terminal/output.ts";
import { byTag, type Cost, readsOf, totalOf } from "./costs.ts";
import type { Selection } from "./selection.ts";

const LABEL_WIDTH = 70;

const pickFrom = (message: string, options: { value: string; label: string }[]): Promise<string[]> =>
  answerTo(autocompleteMultiselect({ message, options, required: true, maxItems: 12 }));

export async function pick(costs: Cost[]): Promise<Selection> {
  const reads = readsOf(costs);
  const ways = [
    { value: "reads", label: `All reads (${totalOf(reads)})`, isOffered: reads.length > 0 },
    { value: "tags' reads", label: "The reads of some tags", isOffered: byTag(reads).length > 0 },
    { value: "tags", label: "The reads and writes of some tags", isOffered: byTag(costs).length > 0 },
    { value: "operations", label: "Some operations", isOffered: true },
    { value: "all", label: `Everything, writes too (${totalOf(costs)})`, isOffered: true },
  ];
  const way = await answerTo(
    select({ message: "What should become tools?", options: ways.filter(({ isOffered }) => isOffered) }),
  );
  if (way === "reads" || way === "all") return { writes: way === "all" };

  if (way === "operations") {
    const options = costs.map(({ name, operation, tokens }) => ({
      value: name,
      label: `${oneLine(`${name}: ${operation}`, LABEL_WIDTH)} (${counted(tokens, "token")})`,
    }));
    return { operations: await pickFrom("Which operations?", options) };
  }
  const writes = way === "tags";
  const options = byTag(writes ? costs : reads).map(([tag, group]) => ({
    value: tag,
    label: `${oneLine(tag, LABEL_WIDTH)} (${totalOf(group)})`,
  }));
  return { tags: await pickFrom("Which tags?", options), writes };
}
