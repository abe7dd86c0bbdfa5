import { expect, test } from "vitest";
import { api, curated, errorAt, errorsOf, problemsOf } from "./support.ts";

test.each([
  [
    "a type that cannot fit",
    curated("listThings", "arguments: {limit: {schema: {type: string}}}"),
    7,
    /No value would fit/,
  ],
  [
    "a rule for a whole body",
    curated("putThing", "arguments: {requestBody: {name: a}}"),
    7,
    /not a whole body/,
  ],
  [
    "a pin in another spelling",
    api("  expose: all\n  arguments: {owner_id: {in: query, value: a}}"),
    5,
    /spells this "ownerId"/,
  ],
  ["a fixed query in another spelling", api("  expose: all\n  query: {Limit: 1}"), 5, /spells this "limit"/],
  [
    "an unknown argument",
    curated("listThings", "arguments: {limt: {default: 1}}"),
    7,
    /Did you mean "limit"/,
  ],
  ["an ambiguous argument", curated("putThing", "arguments: {id: {name: x}}"), 7, /path\.id or body\.id/],
  [
    "a default that is not allowed",
    curated("listThings", "arguments: {limit: {default: 50}}"),
    7,
    /at most 20/,
  ],
  ["a required argument hidden", curated("getThing", "arguments: {id: {hidden: true}}"), 7, /requires "id"/],
  ["a required argument left out of only", curated("getThing", "only: []"), 7, /requires "id"/],
  [
    "a shared rule that matches nothing",
    api("  expose: all\n  arguments: {tenant: {value: a}}"),
    5,
    /No operation has an argument "tenant"/,
  ],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

test.each([
  [
    "a pin outside the schema",
    curated("listThings", "arguments: {limit: {value: 21}}"),
    [/at most 20.*all the same/],
  ],
  ["another spelling that is meant", api("  expose: all\n  query: {Limit: 1}\n  arguments: {limit: {}}"), []],
  ["a quoted pin", curated("listThings", "arguments: {limit: {value: '20'}}"), []],
])("warnings for %s", async (_name, spec, messages) => {
  expect(await problemsOf(spec)).toMatchObject(
    messages.map((message) => ({ severity: "warning", message: expect.stringMatching(message) })),
  );
});
