import { sha256, startPostern } from "./postern.ts";
import { openapi } from "./project.ts";

export const MARKUP = `<img src=x onerror="document.title='run'"><script>document.title='run'</script>`;
export const TOOL_COUNT = 1234;

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A key's secret is made from its name. */
export const keyOf = (name) => `postern_${name}_for_tests`;

const KEYS = [
  { name: "reader", servers: ["desk"], readOnly: true, denyTools: ["get_badge"] },
  { name: "metered", servers: ["desk"], rateLimit: { perMinute: 100, perDay: 2 } },
  { name: "finance", servers: ["desk"], approver: true },
  { name: "lapsed", servers: ["desk"], expires: "2020-01-01" },
  { name: "leaver", servers: ["desk"] },
  ...numbered(60, (index) => ({ name: `bot-${index}`, servers: ["large"], tools: ["get_thing_1*"] })),
];

const byId = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };

const deskSpec = (url) => ({
  specVersion: 1,
  description: `Tickets. ${MARKUP}`,
  api: { document: "./openapi/desk.json", expose: "all" },
  secrets: [{ name: "DESK_TOKEN", hosts: [new URL(url).host] }],
  tools: [
    { name: "get_ticket", description: MARKUP, input: byId, http: { url: `${url}/tickets/{{input.id}}` } },
    {
      name: "get_badge",
      description: "A picture.",
      http: { url: `${url}/badge`, headers: { "X-Token": "{{secrets.DESK_TOKEN}}" } },
    },
    { name: "ping", description: "Takes nothing.", http: { url: `${url}/ping` } },
    ...[
      ["close_ticket", { message: "Close {{input.id}}?" }],
      ["refund_ticket", { by: "person" }],
    ].map(([name, confirm]) => ({
      name,
      description: "Ends a ticket.",
      input: byId,
      http: { method: "DELETE", url: `${url}/tickets/{{input.id}}` },
      confirm,
    })),
  ],
});

const TICKET = {
  type: "object",
  required: ["title", "options"],
  properties: {
    title: { type: "string", description: MARKUP },
    account: { type: "integer", format: "int64" },
    price: { type: "number" },
    urgent: { type: "boolean" },
    level: { type: "integer", enum: [1, 2] },
    mood: { type: "string", enum: [MARKUP], default: MARKUP },
    labels: { type: "array", items: { type: "string" } },
    lines: { type: "array", items: { type: "object", properties: { n: {} } } },
    version: { type: ["string", "integer"] },
    scan: { type: "string", contentEncoding: "base64" },
    note: { type: ["string", "null"] },
    options: { type: "object", properties: { quiet: { type: "boolean" } } },
    address: { type: "object", required: ["city"], properties: { city: { type: "string" } } },
  },
};

/** A project with a bit of everything that the console shows. */
export const startConsole = ({ url }) =>
  startPostern({
    "postern.yaml": {
      rateLimit: { perMinute: 600 },
      keys: KEYS.map((key) => ({ ...key, sha256: sha256(keyOf(key.name)) })),
    },
    "specs/desk.yaml": deskSpec(url),
    "specs/openapi/desk.json": openapi(url, {
      "/tickets": {
        post: {
          operationId: "create_ticket",
          requestBody: { required: true, content: { "application/json": { schema: TICKET } } },
        },
      },
    }),
    "specs/open.yaml": {
      specVersion: 1,
      access: "public",
      tools: [{ name: "vote", description: "Anyone may.", http: { method: "POST", url: `${url}/votes` } }],
    },
    "specs/large.json": openapi(
      url,
      Object.fromEntries(
        numbered(TOOL_COUNT, (index) => [
          `/things/${index}`,
          { get: { operationId: `get_thing_${index}`, summary: index === 700 ? "The rare one" : "A thing" } },
        ]),
      ),
    ),
  });
