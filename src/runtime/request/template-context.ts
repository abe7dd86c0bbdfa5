import { howToSet } from "../../catalog/settings.ts";
import type { Reference, Template, Value } from "../../catalog/value.ts";
import { exactNumber, isRecord } from "../../formats/json/exact.ts";
import { own } from "../../formats/json/objects.ts";
import { valueAt } from "../../formats/json/value-at.ts";
import type { Call } from "../core/call.ts";
import { misconfigured, ToolError } from "../core/tool-error.ts";
import { envValue } from "../platform/env.ts";
import { forwardedHeader } from "./forwarded.ts";
import { scalarText } from "./styles.ts";

/** Gives values to one request's references, and remembers which credentials went into it. */
export class TemplateContext {
  readonly call: Call;
  /** The spec's secrets that were read. They decide where the request may go. */
  readonly secretsUsed = new Set<string>();
  /** The headers of the MCP request that were read, by name. No spec binds them to hosts, so they stay in their origin. */
  readonly forwarded = new Map<string, string>();

  readonly #secrets: ReadonlyMap<string, string>;

  /** `secrets` holds each one that the templates name. A message names none. */
  constructor(call: Call, secrets: ReadonlyMap<string, string> = new Map()) {
    this.call = call;
    this.#secrets = secrets;
  }

  /** For another request of the same call, whose credentials may go to other hosts. */
  fork(): TemplateContext {
    return new TemplateContext(this.call, this.#secrets);
  }

  /** Undefined only where an argument is absent. */
  value(value: Value): unknown {
    switch (value.kind) {
      case "literal":
        return value.value;
      case "digits":
        return exactNumber(value.digits);
      case "text":
        return this.text(value.parts);
      case "array":
        return value.items.map((item) => this.value(item)).filter((item) => item !== undefined);
      case "object": {
        const rest = value.rest && this.value(value.rest);
        const fields = value.fields.map(([name, field]) => [name, this.value(field)] as const);
        const present = fields.filter(([, field]) => field !== undefined);
        if (value.optional && rest === undefined && present.length === 0) return undefined;
        return { ...(isRecord(rest) ? rest : {}), ...Object.fromEntries(present) };
      }
      default:
        return this.#lookUp(value);
    }
  }

  /** `whenAbsent` is for messages. In a request, an absent argument refuses the call. */
  text(template: Template, whenAbsent?: string): string {
    let text = "";
    for (const part of template) {
      const value = typeof part === "string" ? part : (this.#lookUp(part) ?? whenAbsent);
      if (whenAbsent === undefined && (value === undefined || isRecord(value) || Array.isArray(value))) {
        const name = typeof part !== "string" && part.kind === "input" ? part.path.join(".") : "An argument";
        throw new ToolError("invalid", `${name} is required here, as a string, number or boolean.`);
      }
      text += scalarText(value);
    }
    return text;
  }

  #lookUp(reference: Reference): unknown {
    const { input, caller, env } = this.call;
    switch (reference.kind) {
      case "input":
        return valueAt(input, reference.path);
      case "secret":
        this.secretsUsed.add(reference.name);
        return this.#secrets.get(reference.name);
      case "requestHeader": {
        const value = forwardedHeader(this.call, reference.name);
        this.forwarded.set(reference.name, value);
        return value;
      }
      case "callerName":
        return caller.name;
      case "callerVar":
        return (
          own(caller.rules.vars, reference.name) ??
          lacking(`The caller "${caller.name}" has no variable "${reference.name}".`)
        );
      case "env":
        return (
          envValue(env, reference.name) ??
          lacking(`The variable ${reference.name} is not set.`, howToSet(reference.name, "variable"))
        );
    }
  }
}

function lacking(problem: string, advice?: string): never {
  throw misconfigured(problem, advice);
}
