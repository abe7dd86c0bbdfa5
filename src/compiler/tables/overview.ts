import type { ServerInfo } from "../../catalog/server.ts";
import { isPaged } from "../../catalog/tool.ts";
import { SIGNATURE_NOTATION } from "../../discovery/signature/notation.ts";
import { cutAtWord } from "../../formats/text/cut.ts";
import { counted } from "../../formats/text/format.ts";
import { firstSentence } from "../../formats/text/prose.ts";
import type { CompiledServer, CompiledTool } from "../types/compiled.ts";

/** The room, in characters, in the description of `search_tools` and in the instructions. */
const BRIEF = { title: 32, topics: 36 };
const WHOLE = { title: 80, topics: 200 };
const LONGEST_DESCRIPTION = 200;
const NO_TOPIC = /^(?:|apis?|rest|default|v?[\d.]+|\{.*\})$/i;

/** What a server in search mode says of its API, of which its listing shows nothing. */
export function overviewOf({ info, tools }: CompiledServer): Pick<ServerInfo, "subject" | "instructions"> {
  const byTopic = [...Map.groupBy(tools, topicOf)].sort(([, a], [, b]) => b.length - a.length);
  const topics = byTopic.flatMap(([topic]) => topic || []).join(", ");
  const named = (room: typeof BRIEF) =>
    cutAtWord(info.title ?? info.name, room.title) + (topics && ` (${cutAtWord(topics, room.topics)})`);
  const sentences = [
    `${counted(tools.length, "tool")} of ${named(WHOLE)}, found with search_tools.`,
    tools.some(({ tool }) => tool.isLikelyRead && isPaged(tool)) && "Its reads by POST count as writes.",
    info.description && firstSentence(info.description, LONGEST_DESCRIPTION),
    SIGNATURE_NOTATION,
  ];
  return { subject: named(BRIEF), instructions: info.instructions ?? sentences.filter(Boolean).join(" ") };
}

/** A tool's first tag, or else the first segment of its path that says something. */
function topicOf({ tags, tool }: CompiledTool): string | undefined {
  const segments = tool.operation?.split("/").slice(1) ?? [];
  return [...tags, ...segments].find((word) => !NO_TOPIC.test(word))?.split(".")[0];
}
