import { CONFIRMATION_ARGUMENT, type ListedTool, type ScriptTool } from "../../catalog/tool.ts";

const READ_DESCRIPTION = `Do a whole read-only task in one call. code is the body of an async JavaScript function. Return only the final answer, not the data behind it.
await call(name, args): a tool's whole JSON or text.
await all(name, args): every page's records, never a part.
A failure throws, with .status; a wrong name or argument shows the right signature.
Also base64.encode/decode. No fetch or imports. Long ids are BigInts.
Example: return (await all("list_orders",{state:"open"})).filter(x=>x.total>9).length`;

const WRITE_DESCRIPTION =
  "Like run_read_script, but may also write. A failed write throws, and the result counts those made, so you need not list them. Calls that need confirmation are queued, with no value: resend the code with the confirmation given.";

const shared = { kind: "script", output: { maxOutputChars: 20_000 }, rateLimit: "off" } as const;
const code = { type: "string" } as const;

/** The two tools that run a caller's own script. Each call that it makes has its own tool's limits. */
export const SCRIPT_TOOLS: ScriptTool[] = [
  {
    ...shared,
    name: "run_read_script",
    description: READ_DESCRIPTION,
    input: { type: "object", properties: { code }, required: ["code"] },
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  },
  {
    ...shared,
    name: "run_write_script",
    description: WRITE_DESCRIPTION,
    input: {
      type: "object",
      properties: { code, [CONFIRMATION_ARGUMENT]: { type: "string" } },
      required: ["code"],
    },
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    mayQueue: true,
  },
];

export const LISTED_SCRIPT_TOOLS: ListedTool[] = SCRIPT_TOOLS.map(
  ({ name, description, input, annotations }) => ({
    name,
    description,
    inputSchema: { ...input, type: "object" },
    // The protocol's defaults give the other hints.
    annotations: annotations.readOnlyHint
      ? { readOnlyHint: true }
      : { readOnlyHint: false, destructiveHint: true },
  }),
);
