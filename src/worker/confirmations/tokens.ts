import { valuesOf } from "../../catalog/request.ts";
import { CONFIRMATION_ARGUMENT } from "../../catalog/tool.ts";
import { referencesIn } from "../../catalog/value.ts";
import { askObject } from "../ask-object.ts";
import type { Call, Input } from "../call/call.ts";
import { Failure } from "../call/failure.ts";
import { sha256 } from "../digest.ts";
import { settingIn } from "../env.ts";
import { isRecord } from "../json/exact.ts";
import { visibleLine } from "../pages/visible.ts";
import { isRandomId, randomId } from "../random-id.ts";
import { shorten } from "../results/shorten.ts";
import type { Channel, Proposal, Verdict } from "./confirmation.ts";

const MAX_SHOWN_CHARS = 4000;
/** An approver must see every argument, and a Durable Object's row holds 2 MB. */
const MAX_PROPOSAL_CHARS = 500_000;

/** The same arguments in another order are the same call. */
function sortingKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * All but the arguments that decides whose records a call acts on. One caller may come with several: a
 * JWT for each of its tenants, or an upstream token for each of its accounts.
 */
function accountOf({ caller: { rules }, tool, request, env }: Call): unknown {
  const { authorization: client } = tool.request;
  const forToken =
    client?.kind === "clientCredentials"
      ? [client.clientId, client.clientSecret, client.tokenUrl].flat()
      : [];
  const values = [...valuesOf(tool.request), ...forToken].flatMap(referencesIn).map((reference) => {
    if (reference.kind === "requestHeader") return request.headers.get(reference.name);
    return reference.kind === "env" ? settingIn(env, reference.name) : null;
  });
  return [rules.vars, rules.secrets, values];
}

/** Issues and spends the tokens that are good for exactly this call, by this caller, through this channel. */
export class Tokens {
  readonly channel: Channel;
  readonly #call: Call;
  readonly #arguments: Input;

  constructor(call: Call, channel: Channel) {
    const { [CONFIRMATION_ARGUMENT]: _token, ...rest } = call.input;
    this.channel = channel;
    this.#call = call;
    this.#arguments = rest;
  }

  get shownArguments(): string {
    const { text, cuts } = shorten(this.#arguments, MAX_SHOWN_CHARS);
    return visibleLine(cuts.length === 0 ? text : `${text} (shortened: ${cuts.join("; ")})`);
  }

  approvalUrl(token: string): string {
    return new URL(`/approve/${token}`, this.#call.request.url).href;
  }

  async issue(shown: Pick<Proposal, "message" | "preview">): Promise<string> {
    const token = randomId();
    const proposal = this.channel === "approval" ? this.#proposal(shown) : undefined;
    const binding = await this.#binding();
    if (!(await askObject(() => this.#object(token).issue(binding, proposal)))) throw unavailable();
    return token;
  }

  async spend(token: string, declined: boolean): Promise<Verdict> {
    if (!isRandomId(token)) return { status: "invalid" };
    const binding = await this.#binding();
    const verdict = await askObject<Verdict>(async () => this.#object(token).spend(binding, declined));
    if (!verdict) throw unavailable();
    return verdict;
  }

  async settle(token: string, outcome: string): Promise<void> {
    const kept = outcome.length > MAX_SHOWN_CHARS ? `${outcome.slice(0, MAX_SHOWN_CHARS)}… (cut)` : outcome;
    await askObject(() => this.#object(token).settle(kept));
  }

  #proposal(shown: Pick<Proposal, "message" | "preview">): Proposal {
    const { store, tool, caller } = this.#call;
    const json = JSON.stringify(this.#arguments, null, 2);
    if (json.length + shown.message.length + shown.preview.length > MAX_PROPOSAL_CHARS) {
      throw new Failure(
        "too_large",
        `The call is too large to approve: the limit is ${MAX_PROPOSAL_CHARS} characters.`,
      );
    }
    return { server: store.info.name, tool: tool.name, caller: caller.name, arguments: json, ...shown };
  }

  #binding(): Promise<string> {
    const { caller, store, tool } = this.#call;
    const bound = [caller.id, accountOf(this.#call), this.channel, store.info.name, tool, this.#arguments];
    return sha256(JSON.stringify(bound, sortingKeys));
  }

  #object(token: string) {
    return this.#call.env.CONFIRMATIONS.getByName(token);
  }
}

const unavailable = () =>
  new Failure("unavailable", "Confirmations could not be reached. Try again shortly.");
