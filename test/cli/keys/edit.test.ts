import { expect, test } from "vitest";
import { withKey, withoutKey } from "../../../src/cli/commands/keys/edit.ts";

const ENTRY = { name: "b", servers: ["*"] };
const B = `  - name: b\n    servers: ["*"]\n`;

test.for([
  { name: "no file", given: "", want: `keys:\n${B}` },
  { name: "only a comment", given: "# hi", want: `# hi\nkeys:\n${B}` },
  { name: "no keys", given: "rateLimit: off   # why\n", want: `rateLimit: off   # why\nkeys:\n${B}` },
  { name: "an end marker", given: "---\noauth: off\n...\n", want: `---\noauth: off\nkeys:\n${B}...\n` },
  { name: "an empty list", given: "keys: [] # none\noauth: off\n", want: `keys: # none\n${B}oauth: off\n` },
  { name: "no value", given: "keys:\n# later\noauth: off", want: `keys:\n${B}# later\noauth: off` },
  { name: "no value or line end", given: "keys:", want: `keys:\n${B}` },
  { name: "null", given: "keys: ~\n", want: `keys:\n${B}` },
  {
    name: "comments around",
    given: "keys:\n  # first\n  - name: a # mine\n    vars: {id: 007}  # odd\n\n# next\noauth: off\n",
    want: `keys:\n  # first\n  - name: a # mine\n    vars: {id: 007}  # odd\n${B}\n# next\noauth: off\n`,
  },
  {
    name: "no indent",
    given: "keys:\n- { name: a }",
    want: `keys:\n- { name: a }\n- name: b\n  servers: ["*"]\n`,
  },
  {
    name: "a list in brackets",
    given: "keys: [{name: a}] # c",
    want: `keys: [{name: a}, { name: b, servers: ["*"] }] # c`,
  },
  {
    name: "a BOM and CRLF",
    given: "\ufeffkeys:\r\n  - name: a\r\n",
    want: `\ufeffkeys:\n  - name: a\n${B}`.replaceAll("\n", "\r\n"),
  },
])("adding a key to a file with $name", ({ given, want }) => {
  expect(withKey(given, ENTRY)).toBe(want);
});

const TWO =
  "keys:\n  # about a\n  - name: a # its own\n    servers:\n      - x\n  # about b\n  - { name: b }\n# end\n";

test.for([
  { given: TWO, index: 0, want: "keys:\n  # about a\n  # about b\n  - { name: b }\n# end\n" },
  { given: TWO, index: 1, want: TWO.replace("  - { name: b }\n", "") },
  { given: "keys:\r\n  -\r\n    name: a", index: 0, want: "keys:\r\n" },
  { given: "keys: [{name: a}, {name: b}]", index: 0, want: "keys: [{name: b}]" },
])("removing key $index of $given", ({ given, index, want }) => {
  expect(withoutKey(given, index)).toBe(want);
});
