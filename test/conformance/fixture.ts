import { setTimeout } from "node:timers/promises";
import { startPostern } from "../support/postern.ts";
import { startUpstream } from "../support/upstream.ts";

const THREE_HEARTBEATS_MS = 7500;

const bytes = (type) => ({ headers: { "content-type": type }, body: Buffer.from([0, 1, 2, 255]) });

/** The tools that the suite calls by name, each with what its API answers. */
const ANSWERS = {
  test_simple_text: { headers: { "content-type": "text/plain" }, body: "Some text." },
  test_image_content: bytes("image/png"),
  test_audio_content: bytes("audio/wav"),
  test_embedded_resource: bytes("application/pdf"),
  test_error_handling: { status: 500, json: {} },
};

/** Guarded tools, since a confirmation is the one thing that Postern asks of a client. */
const GUARDED = [
  "test_input_required_result_elicitation",
  "test_input_required_result_request_state",
  "test_input_required_result_tampered_state",
  "test_input_required_result_capabilities",
  "test_streaming_elicitation",
];

/** Uses each keyword that the suite looks for, but `$anchor`, which a spec file may not hold. */
const CONTACT = JSON.parse(`{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "type": "object",
  "$defs": { "address": { "type": "object" } },
  "properties": { "address": { "$ref": "#/$defs/address" }, "phone": {}, "email": {} },
  "allOf": [{ "anyOf": [{ "required": ["phone"] }, { "required": ["email"] }] }],
  "if": { "required": ["address"] },
  "then": { "required": ["phone"] },
  "else": { "required": ["email"] },
  "additionalProperties": false
}`);

/** An ordinary spec in the built Worker. It is public because the suite sends no key. */
export async function startFixture() {
  const upstream = await startUpstream(async ({ path }) => {
    if (path === "/test_tool_with_progress") await setTimeout(THREE_HEARTBEATS_MS);
    return ANSWERS[path.slice(1)] ?? { json: { ok: true } };
  });
  const tool = (name, http = {}) => ({
    name,
    description: name,
    http: { url: `${upstream.url}/${name}`, ...http },
  });
  const tools = [
    ...[...Object.keys(ANSWERS), "test_logging_tool", "test_tool_with_progress"].map((name) => tool(name)),
    ...GUARDED.map((name) => ({ ...tool(name, { method: "POST" }), confirm: true })),
    {
      ...tool("json_schema_2020_12_tool", {
        method: "POST",
        body: { address: "{{input.address}}", phone: "{{input.phone}}", email: "{{input.email}}" },
      }),
      input: CONTACT,
    },
  ];
  const postern = await startPostern({ "specs/fixture.json": { specVersion: 1, access: "public", tools } });
  return { url: `${postern.url}/fixture/mcp`, close: () => Promise.all([postern.close(), upstream.close()]) };
}
