import type { WorkerContext } from "../../runtime/core/context.ts";
import { answerPage } from "../pages/page.tsx";
import { KeyField, Problem } from "../pages/parts.tsx";
import { ProviderButtons } from "../session/provider-buttons.tsx";

/** All that a link shows to whoever merely has it. */
export function answerProofPage(context: WorkerContext, returnTo: string, problem?: string): Response {
  const hasProviders = context.catalog.settings.providers.length > 0;
  return answerPage(
    { title: "Connect your account", status: problem ? 403 : 200, leavesSite: hasProviders },
    <section class="card">
      <h1>Connect your account</h1>
      <p>First show that it is you, in the same way as in your app.</p>
      <Problem text={problem} />
      {hasProviders && (
        <form method="post">
          <ProviderButtons context={context} returnTo={returnTo} />
        </form>
      )}
      <form method="post">
        <KeyField label={hasProviders ? "Or use a Postern key" : "Your Postern key"} />
        <div class="actions">
          <button class={hasProviders ? undefined : "primary"}>Continue</button>
        </div>
      </form>
    </section>,
  );
}
