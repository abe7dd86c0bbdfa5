import { listTool } from "../../discovery/listing/tool.ts";
import { withViewArguments } from "../../discovery/listing/view-arguments.ts";
import type { ListedTool } from "../../catalog/tool.ts";
import type { CompiledServer } from "../types/compiled.ts";

/** Above this, about 50,000 tokens, descriptions are shortened. */
const LARGE_LISTING_CHARS = 200_000;
const MOST_TOOL_CHARS = 24_000;
const LEAST_TOOL_CHARS = 2_000;
/** The budget for a whole listing, divided equally among its tools. */
const LISTING_CHARS = 30_000_000;

/** Every tool, as `tools/list` gives it in full listing. */
export function listAll(server: CompiledServer): ListedTool[] {
  const definitions = (name: string) => server.definitions.get(name);
  const share = Math.floor(LISTING_CHARS / server.tools.length);
  const maxChars = Math.min(MOST_TOOL_CHARS, Math.max(LEAST_TOOL_CHARS, share));

  const whole: ListedTool[] = [];
  let chars = 0;
  for (const { tool } of server.tools) {
    const listed = withViewArguments(listTool(tool, definitions, { maxChars }), tool);
    whole.push(listed);
    chars += JSON.stringify(listed).length;
    if (chars > LARGE_LISTING_CHARS) {
      // Descriptions that the operator wrote are not shortened.
      return server.tools.map((each) =>
        withViewArguments(listTool(each.tool, definitions, { maxChars, brief: !each.chosen }), each.tool),
      );
    }
  }
  return whole;
}
