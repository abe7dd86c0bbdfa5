import type { WorkerContext } from "../../runtime/core/context.ts";

interface Props {
  context: WorkerContext;
  /** The route to come back to. Without it, the choice is posted to the form's own page. */
  returnTo?: string;
}

/** A button for each provider. They go in a form that posts, on a page with `leavesSite`. */
export function ProviderButtons({ context: { catalog, basePath }, returnTo }: Props) {
  const { providers } = catalog.settings;
  if (providers.length === 0) return null;
  const action = returnTo && `${basePath}/sign-in?${new URLSearchParams({ returnTo })}`;
  return (
    <div class="actions providers">
      {providers.map(({ name, title }) => (
        <button class="primary" name="provider" value={name} formaction={action} formnovalidate>
          Sign in with {title}
        </button>
      ))}
    </div>
  );
}
