import { expect, test } from "vitest";
import { errorAt, errorsOf, http, problemsOf } from "./support.ts";

test.each([
  ["an unknown input", http(`{url: "https://a.example/{{input.idd}}"}`), 5, /input\.idd.*Did you mean "id"/],
  ["a field of a scalar", http(`{url: "https://a.example/{{input.id.x}}"}`), 5, /input\.id\.x/],
  ["an unknown source", http(`{url: "https://a.example/{{secret.X}}"}`), 5, /is not a reference/],
  ["an open template", http(`{url: "https://a.example/{{input.id"}`), 5, /not closed/],
  ["an argument as host", http(`{url: "https://{{input.id}}.example/x"}`), 5, /scheme, host or port/],
  [
    "an argument right after the host",
    http(`{url: "https://a.example{{input.id}}"}`),
    5,
    /scheme, host or port/,
  ],
  ["an argument as the whole URL", http(`{url: "{{input.id}}"}`), 5, /scheme, host or port/],
  [
    "an argument as a key",
    http(`{url: "https://a.example?{{input.id}}=1"}`),
    5,
    /name must not hold a template/,
  ],
  ["a relative URL", http(`{url: "/things"}`), 5, /not an absolute URL/],
  ["plain http", http(`{url: "http://a.example"}`), 5, /allowInsecureHttp/],
  ["a variable host without allowedHosts", http(`{url: "{{env.BASE}}/x"}`), 5, /needs allowedHosts/],
  ["a body on GET", http(`{url: "https://a.example", body: {}}`), 5, /GET has no body/],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

test("a JSON body that is labelled as a form gets a warning", async () => {
  const spec = http(
    `{method: POST, url: "https://a.example", body: {}, headers: {Content-Type: application/x-www-form-urlencoded}}`,
  );
  expect(await problemsOf(spec)).toMatchObject([
    { severity: "warning", message: expect.stringMatching(/sent as JSON/) },
  ]);
});
