import type { Tool } from "../../catalog/tool.ts";
import { BODY_GROUP, groupMeant, groupsOf, groupsWith } from "../../discovery/arguments/groups.ts";
import type { Flatten } from "../../formats/json-schema/flatten.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { MAX_FAULTS } from "../../formats/json-schema/explain.ts";
import { unknownWords } from "../../formats/json-schema/wording.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { own } from "../../formats/json/objects.ts";
import { nameOf } from "../../formats/json/path.ts";
import type { Input } from "../core/call.ts";
import { refuseFaults } from "./check.ts";

type Groups = Map<string, SchemaObject>;

/** `{owner, title}` as `{pathParameters: {owner}, requestBody: {title}}`. What is nested already stays so. */
export function nestArguments(input: Input, tool: Tool, flatten: Flatten): Input {
  const isFlat = (name: string) => own(tool.input.properties, name) === undefined;
  const isAbsent = (name: string) => (own(input, name) ?? null) === null;
  if (!Object.keys(input).some(isFlat) && !tool.input.required?.some(isAbsent)) return input;
  const groups = groupsOf(tool.input, flatten);
  if (groups.size === 0) return input;

  const moved = new Map<string, [string, unknown][]>();
  for (const [group, schema] of groups) {
    // An empty body can mean "everything" to a write, so a write must spell it out.
    const mayBeEmpty = tool.annotations.readOnlyHint || schema.required?.length;
    if (mayBeEmpty && tool.input.required?.includes(group) && isAbsent(group)) moved.set(group, []);
  }
  const faults: string[] = [];
  for (const name of Object.keys(input).filter(isFlat)) {
    const group = groupFor(name, input, groups);
    if (group === undefined) faults.push(`${nameOf([name])} ${whyNotPlaced(name, input, tool, groups)}`);
    else if (!moved.get(group)?.push([name, input[name]])) moved.set(group, [[name, input[name]]]);
    if (faults.length === MAX_FAULTS) break;
  }
  refuseFaults(faults);

  const nested = Object.fromEntries(Object.entries(input).filter(([name]) => !isFlat(name)));
  for (const [group, members] of moved)
    nested[group] = { ...(input[group] as Input | undefined), ...Object.fromEntries(members) };
  return nested;
}

/** A message about the nested arguments, with each named as the caller wrote it, or may write it. */
export function withFlatNames(message: string, input: Input, tool: Tool, flatten: Flatten): string {
  const groups = groupsOf(tool.input, flatten);
  return message.replace(/^- (\w+)\.(.*)$/gm, (line, group: string, rest: string) => {
    const name = Object.keys(groups.get(group)?.properties ?? {})
      .filter((member) => rest.startsWith(member) && /[ .[]/.test(rest.charAt(member.length)))
      .reduce((longest, member) => (member.length > longest.length ? member : longest), "");
    const mayBeFlat =
      own(tool.input.properties, name) === undefined && groupFor(name, input, groups) === group;
    return mayBeFlat && (Object.hasOwn(input, name) || !own(input, group)) ? `- ${rest}` : line;
  });
}

/** The groups that have this member, and have not been given it. */
const openGroups = (name: string, input: Input, groups: Groups): string[] =>
  groupsWith(name, groups).filter((group) => {
    const given = own(input, group) ?? {};
    return isRecord(given) && !Object.hasOwn(given, name);
  });

function groupFor(name: string, input: Input, groups: Groups): string | undefined {
  // A group that came as JSON text may hold the name too.
  const isReadable = groupsWith(name, groups).every((group) => isRecord(own(input, group) ?? {}));
  return isReadable ? groupMeant(openGroups(name, input, groups)) : undefined;
}

function whyNotPlaced(name: string, input: Input, tool: Tool, groups: Groups): string {
  const holders = groupsWith(name, groups);
  const forms = holders.map((group) => `{"${group}": {${JSON.stringify(name)}: …}}`).join(" or ");
  if (openGroups(name, input, groups).length > 1) return `has several meanings. Write ${forms}.`;
  if (holders.length > 0) return `is given beside ${holders.join(" and ")}. Write it once, as ${forms}.`;

  const ungrouped = Object.entries(tool.input.properties ?? {}).filter(([key]) => !groups.has(key));
  const members = [...groups.values()].flatMap(({ properties = {} }) => Object.entries(properties));
  const words = unknownWords(name, { properties: Object.fromEntries([...members, ...ungrouped]) });
  // A misspelt filter must not slip into a body that takes anything.
  const body = groups.get(BODY_GROUP);
  const takesOthers = body && (body.additionalProperties || tool.allowsUnknownMembers);
  return takesOthers ? `${words} Any other field of the body goes inside "${BODY_GROUP}".` : words;
}
