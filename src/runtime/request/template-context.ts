import { own } from "../../formats/json/objects.ts";
import { howToSet, MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import type { Reference, Template, Value } from "../../catalog/value.ts";
import { carriesCredential } from "../../auth/authenticate.ts";
import type { Call } from "../core/call.ts";
import { ToolError, misconfigured } from "../core/tool-error.ts";
import { envValue } from "../platform/env.ts";
import { exactNumber, isRecord } from "../../formats/json/exact.ts";
import { scalarText } from "./styles.ts";

const MAX_FORWARDED_HEADER_LENGTH = 8192;

/** Gives values to one request's references, and remembers which credentials went into it. */
export class TemplateContext {
  readonly call: Call;
  /** The spec's secrets that were read. They decide where the request may go. */
  readonly secretsUsed = new Set<string>();
  /** The headers of the MCP request that were read, by name. No spec binds them to hosts, so they stay in their origin. */
  readonly forwarded = new Map<string, string>();

  constructor(call: Call) {
    this.call = call;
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
        return this.#look(value);
    }
  }

  /** `whenAbsent` is for messages. In a request, an absent argument refuses the call. */
  text(template: Template, whenAbsent?: string): string {
    let text = "";
    for (const part of template) {
      const value = typeof part === "string" ? part : (this.#look(part) ?? whenAbsent);
      if (whenAbsent === undefined && (value === undefined || isRecord(value) || Array.isArray(value))) {
        const name = typeof part !== "string" && part.kind === "input" ? part.path.join(".") : "An argument";
        throw new ToolError("invalid", `${name} is required here, as a string, number or boolean.`);
      }
      text += scalarText(value);
    }
    return text;
  }

  #look(reference: Reference): unknown {
    const { input, caller, env } = this.call;
    switch (reference.kind) {
      case "input":
        return reference.path.reduce<unknown>(
          (value, key) => (isRecord(value) ? own(value, key) : undefined),
          input,
        );
      case "secret":
        return this.#secret(reference.name);
      case "requestHeader":
        return this.#requestHeader(reference.name);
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

  #secret(name: string): string {
    const { store, caller, env } = this.call;
    const callersOwn = own(caller.rules.secrets, name);
    if (callersOwn === undefined && own(store.info.secrets, name)?.perCaller) {
      lacking(
        `The caller "${caller.name}" has no ${name} of its own.`,
        `Name one under its "secrets" in postern.yaml.`,
      );
    }
    const stored = callersOwn ?? name;
    const value =
      envValue(env, stored) ?? lacking(`The secret ${stored} is not set.`, howToSet(stored, "secret"));
    if (value.length < MIN_SECRET_LENGTH) {
      lacking(`The secret ${stored} is under ${MIN_SECRET_LENGTH} characters, too short to redact.`);
    }
    this.secretsUsed.add(name);
    return value;
  }

  #requestHeader(name: string): string {
    const { request } = this.call;
    const value = request.headers.get(name);
    const refuse = (why: string) => new ToolError("refused", `The MCP client's "${name}" header ${why}.`);
    if (!value) throw refuse("is missing, and this tool needs it");
    if (carriesCredential(request, value)) throw refuse("must not hold the key to this server");
    if (value.length > MAX_FORWARDED_HEADER_LENGTH)
      throw refuse(`is over ${MAX_FORWARDED_HEADER_LENGTH} characters`);
    this.forwarded.set(name, value);
    return value;
  }
}

function lacking(problem: string, advice?: string): never {
  throw misconfigured(problem, advice);
}
