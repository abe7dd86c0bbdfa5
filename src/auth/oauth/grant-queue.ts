import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { ClientDocuments } from "./client-documents.ts";
import { answeringErrors, oauthError } from "./errors.ts";
import { GrantStore } from "./grant-store.ts";
import { grantKeyOf, tokenIn } from "./grants.ts";
import { executionContextOf, type Grant, providerFor, refuseEndedGrant } from "./provider.ts";
import { NO_RESOURCE, resourceOfToken } from "./resource.ts";

const MAX_WAITING = 100;
/** A code's answer is held this long, so that requests which were sent together all arrive before it. */
const DUPLICATE_WINDOW_MS = 200;

const TOKEN_HEADERS = { "Content-Type": "application/json", "Cache-Control": "no-store", Pragma: "no-cache" };

/**
 * Runs one grant's requests to the token endpoint one at a time. The provider reads the grant, changes it
 * and writes it back, and KV has no transaction for that.
 */
export class GrantQueue {
  readonly #store: GrantStore;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #isCodeRedeemed = false;

  constructor(storage: DurableObjectStorage) {
    this.#store = new GrantStore(storage);
  }

  async answer(context: WorkerContext): Promise<Response> {
    const wasCodeRedeemed = this.#isCodeRedeemed;
    const form = new URLSearchParams(new TextDecoder().decode(await context.request.clone().arrayBuffer()));
    return this.#inTurn(context, async () => {
      if (form.get("grant_type") !== "authorization_code") return this.#runProvider(context, form);
      // The provider ends a grant whose code is reused, as a sign of theft. A copy that arrived before the
      // first was answered is only a duplicate, so it is refused without that.
      if (this.#isCodeRedeemed && !wasCodeRedeemed)
        return oauthError("invalid_grant", "Authorization code already used");
      const [response] = await Promise.all([
        this.#runProvider(context, form),
        scheduler.wait(DUPLICATE_WINDOW_MS),
      ]);
      this.#isCodeRedeemed ||= response.ok;
      return response;
    });
  }

  #inTurn(context: WorkerContext, work: () => Promise<Response>): Promise<Response> {
    return answeringErrors(context, () => {
      if (this.#waiting >= MAX_WAITING)
        throw new HttpError(
          429,
          `Over ${MAX_WAITING} requests are waiting for this grant. Try again shortly.`,
        );
      this.#waiting++;
      const turn = this.#lastTurn.then(work).finally(() => this.#waiting--);
      this.#lastTurn = turn.catch(() => {});
      return turn;
    });
  }

  async #runProvider(context: WorkerContext, form: URLSearchParams): Promise<Response> {
    const token = tokenIn(form);
    const isRefresh = form.get("grant_type") === "refresh_token";
    const provider = providerFor(context, resourceOfToken(token) ?? NO_RESOURCE, {
      // Called once the client and token have passed, and before a new token would replace the last one given.
      tokenExchangeCallback: async ({ props }) => {
        await refuseEndedGrant(context, props as Grant);
        const saved = await this.#store.answerTo(token);
        if (saved) throw new Response(saved, { headers: TOKEN_HEADERS });
      },
    });
    const documents = new ClientDocuments(context);
    const env = { ...context.env, OAUTH_KV: this.#store.over(context.env.OAUTH_KV, grantKeyOf(token)) };

    let response: Response;
    try {
      response = await documents.serve(provider).fetch(context.request, env, executionContextOf(context));
    } catch (thrown) {
      if (thrown instanceof Response) return thrown;
      throw thrown;
    }
    // The provider says `invalid_client`, on which a client throws its tokens away.
    if (documents.isUnavailable)
      throw new HttpError(503, "The app's metadata document could not be read. Try again shortly.");
    if (response.ok && isRefresh) await this.#store.saveAnswer(token, await response.clone().text());
    // A revocation is answered with 200 whoever asks, so it vouches for nobody.
    if (response.ok && form.get("grant_type")) await documents.keepCopy();
    return response;
  }
}
