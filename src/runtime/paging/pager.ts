import { bodyKeysOf, isCountedPaging, type PagingPlan } from "../../catalog/paging.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import { valueAt } from "../../formats/json/value-at.ts";
import { isFixed } from "../../policy/slots.ts";
import type { Call } from "../core/call.ts";
import type { Paging, ToolValue } from "../core/tool-result.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { JsonBody } from "../response/json-body.ts";
import { type Advance, advance } from "./advance.ts";
import { fitsSchema } from "./fits-schema.ts";
import { findRecords, isEmptyPage, isResource } from "./records.ts";
import { type PageRequest, sentIn, withChanges } from "./request.ts";
import { signalsOf } from "./signals.ts";
import { type Changes, notThisPage, type PagingState, readToken, writeToken } from "./token.ts";

/** Larger pages save few requests, and risk the limit on a response's size. */
const MAX_RAISED_SIZE = 200;
/** A longer one would not fit in a URL. */
const MAX_TOKEN_CHARS = 16_000;

const MAY_LEAD_ON = /next|more|pag|links/i;

const START: PagingState = {
  changes: {},
  pages: 0,
  seen: 0,
  empties: 0,
  total: 0,
  wasNamed: false,
  hashes: [],
};

/** Takes one read to the page that was asked for, and finds the way from its response to the next. */
export class Pager {
  readonly #call: Call;
  readonly #request: RequestPlan;
  readonly #plan: PagingPlan | undefined;
  readonly #first: PageRequest;
  #state = START;
  #recordsPath: string[] | undefined;
  #isEmpty = false;
  #growth = 0;
  #advance: Advance | undefined;
  /** The request to send. */
  sent: PageRequest;

  /** `first` is the request that the arguments make. */
  constructor(call: Call, request: RequestPlan, first: PageRequest) {
    this.#call = call;
    this.#request = request;
    this.#plan = request.paging === "off" ? undefined : request.paging;
    this.#first = this.sent = first;
  }

  async turnToPage(): Promise<void> {
    const { page } = this.#call;
    const state = page ? await readToken(this.#call, page) : { ...START, changes: this.#largerPages() };
    // The spec may have changed since the token was signed.
    if (!(await this.#permits(state.changes))) throw notThisPage();
    this.#state = state;
    if (Object.keys(state.changes).length > 0) this.sent = withChanges(this.#first, state.changes);
  }

  /** Reads a response before `select` does, and takes out of `json` the records that an earlier page gave. */
  read(headers: Headers, redactor: Redactor, json?: JsonBody): void {
    const [plan, state, value] = [this.#plan, this.#state, json?.value];
    const isSingleResource = !plan?.records && !plan?.slot && state.pages === 0 && isResource(value);
    if (
      isSingleResource &&
      !headers.has("link") &&
      !Object.keys(value as object).some((key) => MAY_LEAD_ON.test(key))
    )
      return;
    const recordsPath = findRecords(value, plan?.records);
    this.#recordsPath = recordsPath;
    if (this.#request.paging === "off") return;

    const isEmpty = !recordsPath && (plan !== undefined || state.pages > 0) && isEmptyPage(value);
    const records = recordsPath ? (valueAt(value, recordsPath) as unknown[]) : isEmpty ? [] : undefined;
    this.#isEmpty = records?.length === 0;
    const signals = signalsOf({ headers, redactor, value, recordsPath, count: records?.length ?? 0 }, plan);
    // Pages that are counted shift when a record comes or goes. Those that follow a cursor do not.
    this.#growth = isCountedPaging(plan) && state.total && signals.total ? signals.total - state.total : 0;
    this.#advance = advance({
      plan,
      first: this.#first,
      sent: this.sent,
      state,
      signals,
      records,
      isOpen: this.#isOpen,
    });
    // A single resource may hold a paged list, but its `total` or `next` is more often plain data.
    if (isSingleResource && typeof this.#advance.next === "string" && !signals.hasMore) {
      [this.#advance.next, this.#recordsPath, this.#isEmpty] = ["end", undefined, false];
      return;
    }
    // Earlier pages had records, so this is something else, such as an error given with a 200.
    const isFailure = !records && state.seen > 0;
    if (isFailure && this.#advance.next === "end") this.#advance.next = "uncertain";
    if (json && records?.splice(0, this.#advance.repeated).length) json.text = JSON.stringify(value);
  }

  /** The page turned out to be the first again, so the next is the one to give. */
  get wasProbe(): boolean {
    return this.#advance?.wasProbe === true;
  }

  /** `shown` is the value after `select` and hooks. */
  async pagingOf(shown: ToolValue): Promise<Paging> {
    const { next = "end" } = this.#advance ?? {};
    const recordsPath = shown.type === "json" ? this.#recordsIn(shown.value) : undefined;
    const found = {
      recordsPath,
      growth: this.#growth || undefined,
      ...(this.#isEmpty && !recordsPath && { isEmpty: true as const }),
    };
    if (next === "end") return found;
    const token =
      next !== "uncertain" && (await this.#permits(next.changes)) && (await writeToken(this.#call, next));
    return token && token.length <= MAX_TOKEN_CHARS
      ? { ...found, next: token }
      : { ...found, isUncertain: true };
  }

  #recordsIn(value: unknown): string[] | undefined {
    const path = this.#recordsPath;
    if (!path) return Array.isArray(value) ? [] : undefined;
    return findRecords(value, path);
  }

  readonly #isOpen = (slot: string): boolean => !isFixed(this.#request, slot);

  async #permits(changes: Changes): Promise<boolean> {
    const slots = Object.keys(changes);
    if (slots.length === 0) return true;
    return (
      this.#request.paging !== "off" &&
      slots.every(this.#isOpen) &&
      fitsSchema(this.#call, this.#request, withChanges(this.#first, changes), slots)
    );
  }

  /** Only up to a documented maximum, and only where neither the caller nor the operator has a say in the size. */
  #largerPages(): Changes {
    const { size, slot, by } = this.#plan ?? {};
    if (!this.#call.wantsAll || !size?.max || this.#call.tool.hasWrittenSchema || !this.#isOpen(size.slot))
      return {};
    const isChosen = [size.slot, by === "page" ? slot : undefined].some(
      (each) => sentIn(this.#first, each) !== undefined,
    );
    const raised = Math.min(size.max, MAX_RAISED_SIZE);
    if (isChosen || raised <= (size.default ?? 0)) return {};
    return { [size.slot]: bodyKeysOf(size.slot) ? raised : String(raised) };
  }
}
