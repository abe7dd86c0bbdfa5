import { expect, test } from "vitest";
import { curated, errorAt, errorsOf } from "./support.ts";

test.each([
  [
    "a preview that writes",
    curated("putThing", "confirm: {preview: {operation: putThing}}"),
    7,
    /must be a read/,
  ],
  [
    "a preview short of an argument",
    curated("putThing", "confirm: {preview: {operation: getOwner}}"),
    7,
    /requires "ownerId"/,
  ],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});
