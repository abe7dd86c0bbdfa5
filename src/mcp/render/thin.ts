import { isRecord } from "../../formats/json/exact.ts";
import { keySize, sizeUpTo } from "../../formats/json/shorten.ts";
import { valueAt, withValueAt } from "../../formats/json/value-at.ts";
import { listed } from "./notes.ts";
import { longestList } from "./records.ts";

/** What is kept of a nested object. */
const IDENTIFIES =
  /^(?:u?u?id|login|(?:user|full|display|file)?_?name|title|summary|number|key|slug|sha|ref|path|state|status|date)$/i;
/** What a record keeps besides. */
const STAYS =
  /(?:_(?:id|name|at|date|time|state|status)|[a-z](?:Id|Name|At|Date|Time))$|^(?:type|created|updated|timestamp|user|author|owner|actor|assignees?|labels|tags)$/;
const LINK = /^(?!html_).+_url$/;
const LINKS = "*_url";

const MAX_NAME_CHARS = 300;
const SAMPLE = 100;
/** Where the list takes several parts anyway, a field smaller than this in each record is worth its room. */
const BULKY_CHARS = 100;

type Action = "omit" | "reduce";
interface Step {
  name: string;
  action: Action;
  /** Characters, in an average record. */
  saves: number;
  /** Small gains, or a second loss from one field. */
  isLastResort: boolean;
}

const nameOfField = (key: string): string => (LINK.test(key) ? LINKS : key);
const stays = (key: string): boolean => key !== "node_id" && (IDENTIFIES.test(key) || STAYS.test(key));
const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** An object with only what identifies it, or a list of such. */
function reduced(value: unknown, depth = 0): unknown {
  if (Array.isArray(value)) return value.map((item) => reduced(item, depth));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([key, field]) => {
    if (isRecord(field))
      return depth === 0 && (key === "author" || IDENTIFIES.test(key)) ? [[key, reduced(field, 1)]] : [];
    const isKept = IDENTIFIES.test(key) || key === "message";
    return isKept && sizeUpTo(field, MAX_NAME_CHARS) <= MAX_NAME_CHARS ? [[key, field]] : [];
  });
  return Object.fromEntries(entries);
}

/** What could go, in the order to try it: bulkiest first. */
function stepsFor(sample: Record<string, unknown>[]): Step[] {
  const sizes = new Map<string, { whole: number; kept: number; isHollow: boolean }>();
  for (const [key, field] of sample.flatMap((record) => Object.entries(record))) {
    const size = sizes.get(nameOfField(key)) ?? { whole: 0, kept: 0, isHollow: true };
    const kept = JSON.stringify(reduced(field));
    size.whole += (keySize(key) + sizeOf(field) + 1) / sample.length;
    size.kept += (keySize(key) + kept.length + 1) / sample.length;
    size.isHollow &&= !kept.includes('"');
    sizes.set(nameOfField(key), size);
  }
  // Records that nothing identifies would be left empty.
  if (![...sizes.keys()].some(stays)) return [];
  const steps = [...sizes].flatMap(([name, { whole, kept, isHollow }]): Step[] => {
    const reduces = kept < whole && !isHollow;
    const reduce: Step[] = reduces
      ? [{ name, action: "reduce", saves: whole - kept, isLastResort: false }]
      : [];
    if (stays(name) && (reduces || whole < 2 * MAX_NAME_CHARS)) return reduce;
    return [...reduce, { name, action: "omit", saves: reduces ? kept : whole, isLastResort: reduces }];
  });
  const rank = ({ saves, isLastResort }: Step) => (isLastResort ? saves / 4 : saves);
  return steps.sort((a, b) => rank(b) - rank(a));
}

/** `root` with all of its records, less their bulkiest fields. Undefined if there is nothing to gain. */
export function thin(root: unknown, maxChars: number, recordsPath = longestList(root)?.path) {
  const records = recordsPath && valueAt(root, recordsPath);
  if (!recordsPath || !Array.isArray(records) || records.length < 2 || !records.every(isRecord))
    return undefined;
  const room = maxChars - sizeUpTo(withValueAt(root, recordsPath, []), maxChars);
  if (room < maxChars / 2) return undefined;

  const stride = Math.ceil(records.length / SAMPLE);
  const sample = records.filter((_, index) => index % stride === 0);
  const steps = stepsFor(sample);
  // A sample gives only an estimate, so it needs a margin.
  const target = (room / records.length) * (stride > 1 ? 0.95 : 1);
  let excess = sizeOf(sample) / sample.length - target;
  const last = steps.findIndex(({ saves }) => (excess -= saves) <= 0);
  const taken =
    last < 0
      ? steps.filter((step) => step.saves >= BULKY_CHARS && !step.isLastResort)
      : steps.slice(0, last + 1);
  if (taken.length === 0) return undefined;

  const actions = new Map<string, Action>();
  for (const { name, action } of taken) if (actions.get(name) !== "omit") actions.set(name, action);
  const thinned = records.map((record) =>
    Object.fromEntries(
      Object.entries(record).flatMap(([key, field]) => {
        const action = actions.get(nameOfField(key));
        return action === "omit" ? [] : [[key, action ? reduced(field) : field]];
      }),
    ),
  );
  return { value: withValueAt(root, recordsPath, thinned), note: noteOn(actions) };
}

function noteOn(actions: Map<string, Action>): string {
  const clause = (wanted: Action, words: string) => {
    const names = [...actions].filter(([, action]) => action === wanted).map(([name]) => name);
    return names.length > 0 ? [`${words} ${listed(names)}`] : [];
  };
  const losses = [...clause("omit", "omits"), ...clause("reduce", "has only ids and names in")];
  return `Thinned to fit: each record ${losses.join("; ")}. Ask for any with "fields". Never write a thinned record back.`;
}
