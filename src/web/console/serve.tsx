import type { Child } from "hono/jsx";
import { unauthorised } from "../../auth/admit.ts";
import { authenticate } from "../../auth/authenticate.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { answerPage } from "../pages/page.tsx";
import { placeIn } from "./shared/place.ts";
import { style } from "./styles/all.ts";
import { activityView, failingServers } from "./views/activity/activity.tsx";
import { Frame, Shell } from "./views/frame.tsx";
import { inboxList, inboxView } from "./views/inbox.tsx";
import { keyList, keysView } from "./views/keys.tsx";
import { ownLimits } from "./views/limits.tsx";
import { peopleList, peopleView } from "./views/people.tsx";
import { serverView } from "./views/server.tsx";
import { serversView } from "./views/servers.tsx";
import { toolList } from "./views/tools.tsx";
import { serverAt, type Viewer } from "./views/viewer.ts";

/** browser/main.ts, bundled by the build. */
declare const CONSOLE_SCRIPT: string;

function answer(body: string, type: string): Response {
  return new Response(body, {
    headers: {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
      "Cache-Control": "no-store",
      "X-Content-Type-Options": "nosniff",
    },
  });
}

/** The same for everyone. Of the project it shows only the ways to sign in. */
export function serveShell(context: WorkerContext): Response {
  const script = `${context.basePath}/console/script.js`;
  const leavesSite = context.catalog.settings.providers.length > 0;
  return answerPage({ title: "Console", wide: true, style, script, leavesSite }, <Shell context={context} />);
}

export const serveScript = (): Response => answer(CONSOLE_SCRIPT, "text/javascript");

/** The key comes in a header, as it does from any client. No cookie counts, so no other site can forge the request. */
export async function serveView(context: WorkerContext): Promise<Response> {
  const caller = await authenticate(context);
  if (!caller) throw unauthorised(context);
  const { search, searchParams } = new URL(context.request.url);
  const viewer = { ...context, caller, place: placeIn(search) };
  return answer(String(await contentFor(viewer, searchParams.get("part"))), "text/html");
}

async function contentFor(viewer: Viewer, part: string | null): Promise<Child> {
  if (part === "limits") return ownLimits(viewer);
  const { whole, list = whole } = viewsOf(viewer);
  if (part === "list") return list();
  const [limits, content] = await Promise.all([ownLimits(viewer), whole()]);
  return (
    <Frame viewer={viewer} limits={limits}>
      {content}
    </Frame>
  );
}

function viewsOf(viewer: Viewer): { whole: () => Promise<Child>; list?: () => Promise<Child> } {
  const { caller, place } = viewer;
  if (place.view === "keys") {
    if (caller.role !== "owner") throw new HttpError(403, "Only the owner key may see the keys.");
    return { whole: () => keysView(viewer), list: () => keyList(viewer) };
  }
  if (place.view === "people") {
    if (caller.role !== "owner") throw new HttpError(403, "Only the owner key may see the people.");
    return { whole: () => peopleView(viewer), list: () => peopleList(viewer) };
  }
  if (place.view === "inbox") return { whole: () => inboxView(viewer), list: () => inboxList(viewer) };
  if (place.view === "activity") return { whole: () => activityView(viewer) };
  if (place.server === undefined)
    return { whole: async () => serversView(viewer, await failingServers(viewer)) };
  const access = serverAt(viewer);
  if (!access) throw new HttpError(404, "No such server for this key.");
  return { whole: () => serverView(viewer, access), list: () => toolList(viewer, access) };
}
