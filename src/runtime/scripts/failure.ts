import { cutText } from "../../formats/text/cut.ts";
import type { ScriptFailure } from "../core/engine.ts";
import { SCRIPT_LIMITS } from "../core/script.ts";
import type { ToolErrorKind } from "../core/tool-error.ts";
import { ScriptError } from "./report.ts";

const MAX_MESSAGE_CHARS = 3000;

export const GIVE_THE_BODY =
  "code is the body of a function: leave out the function around it, and return the result.";
export const IS_FUNCTION =
  /^\s*(?:export\s+(?:default\s+)?)?(?:(?:async\s+)?function\b|(?:async\s*)?\([^()]{0,200}\)\s*=>)/;
const HAS_TYPES =
  /\b(?:interface|type) \w+ *[{=]|[\w)]\??: *(?:string|number|boolean|any|unknown|Record<|Promise<|\w+\[\])|\b(?:const|let) \w+ *:|\bas (?:const|any|string|number|[A-Z])|\w<[\w ,]{1,80}>\(|[\w)\]]!\./;

/** The first whose pattern the message matches, and the code too where one is given. */
const REMEDIES: { message: RegExp; code?: RegExp; remedy: string }[] = [
  {
    message: /^SyntaxError/,
    code: /^\s*import\b/m,
    remedy: "A script can import nothing. Use call, all and base64.",
  },
  { message: /^SyntaxError/, code: HAS_TYPES, remedy: "Write plain JavaScript, with no TypeScript types." },
  { message: /^SyntaxError/, code: IS_FUNCTION, remedy: GIVE_THE_BODY },
  {
    message: /^SyntaxError/,
    code: /(?:=>|function)[^]{0,500}\bawait\b/,
    remedy: "If await is inside a function or callback, make that async.",
  },
  {
    message: /\b(?:fetch|XMLHttpRequest|tools|api)'? is not defined/,
    remedy: "A script has no network: use await call(name, args).",
  },
  {
    message: /\b(?:require|process|module)'? is not defined|could not load module/,
    remedy: "A script can import nothing. Use call, all and base64.",
  },
  {
    message: /\b(?:Buffer|Text(?:En|De)coder|atob|btoa)'? is not defined/,
    remedy: "Use base64.encode(text) and base64.decode(text).",
  },
  {
    message: /\b(?:set(?:Timeout|Interval)|Intl|URL\w*)'? is not defined/,
    remedy: "A script has no timers, Intl or URL.",
  },
  {
    message: /\b(?:all|call)'? is not initialized/,
    remedy: "Give your variable another name: it hides the function.",
  },
  {
    message: /^TypeError.*bigint/i,
    remedy:
      "An integer beyond 2^53 is a BigInt: compare it, print it, or convert the other operand with BigInt().",
  },
  { message: /Maximum call stack/, remedy: "The recursion, or a value's nesting, is too deep." },
];

/** `line` is where the script is known to have been, which for a limit is not always where it was. */
export const stopped = (kind: ToolErrorKind, reason: string, line?: number): ScriptError =>
  new ScriptError(kind, `The script stopped${line ? ` at or after line ${line}` : ""}: ${reason}`);

export function errorOf(
  { cause, message, line }: ScriptFailure,
  code: string,
  lastLine?: number,
): ScriptError {
  const near = Math.max(line ?? 0, lastLine ?? 0);
  if (cause === "steps")
    return stopped(
      "too_large",
      "it reached its CPU limit. Look for a loop that never ends, or work on less data.",
      near,
    );
  if (cause === "memory") {
    const limit = `${SCRIPT_LIMITS.memoryBytes / 2 ** 20} MiB`;
    return stopped(
      "too_large",
      `it ran out of memory (${limit}, or less while the server is busy). Keep less at once: filter in the call, or take a page at a time.`,
      near,
    );
  }
  const { remedy } =
    REMEDIES.find((each) => each.message.test(message) && (each.code?.test(code) ?? true)) ?? {};
  // An unclosed bracket is found only on the line that closes the function around the code.
  const place = line ? ` at line ${Math.min(line, code.split("\n").length)}` : "";
  return new ScriptError(
    "script_error",
    `The script stopped${place}: ${cutText(message, MAX_MESSAGE_CHARS)}`.concat(remedy ? `\n${remedy}` : ""),
  );
}
