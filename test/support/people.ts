import { oauthSteps } from "./oauth.ts";
import { OWNER_KEY, startPostern } from "./postern.ts";
import { openapi, writeProject } from "./project.ts";
import { CLIENT } from "./provider.ts";
import { startUpstream } from "./upstream.ts";
import { newVisitor } from "./visitor.ts";

export const STORAGE_KEY = "storage-key-for-tests-0123456789abcdef";
export const VARS = { POSTERN_STORAGE_KEY: STORAGE_KEY, CLIENT_SECRET: CLIENT.secret };

export const bearerOf = ({ headers }) => headers.authorization?.replace("Bearer ", "");

/** A Worker that keeps its port and its stored data when it is deployed again. */
export async function startDeployment(files, options) {
  const state = writeProject({});
  const start = (next, more) => startPostern(next, { stateDir: state.dir, ...more });
  let postern = await start(files, options);
  const port = Number(new URL(postern.url).port);
  return {
    url: postern.url,
    stateDir: state.dir,
    logs: () => postern.logs.join("\n"),
    connect: (...args) => postern.connect(...args),
    post: (...args) => postern.post(...args),
    async deploy(changed = {}, vars = options.vars) {
      await postern.close();
      postern = await start({ ...files, ...changed }, { ...options, vars, port });
    },
    close: () => postern.close().finally(state.remove),
  };
}

export const askAdmin = async (base, route, method = "GET") =>
  (await fetch(`${base}/admin${route}`, { method, headers: { "x-api-key": OWNER_KEY } })).json();

/** An API that takes this provider's access tokens, and says whose it was given. */
export const startApiOf = (provider) =>
  startUpstream(async (request) => {
    const user = await provider.ownerOf(bearerOf(request));
    return user ? { json: { user, sent: bearerOf(request) } } : { status: 401, json: { error: "bad token" } };
  });

/** The server `notes`, whose document declares the provider's authorization code flow. */
export function notesFiles(api, provider, auth) {
  const flow = { authorizationUrl: `${provider.url}/auth`, tokenUrl: `${provider.url}/token`, scopes: {} };
  const operation = (operationId) => ({ operationId, responses: { 200: { description: "OK" } } });
  return {
    "specs/openapi/notes.json": openapi(
      api.url,
      { "/me": { get: operation("whoami") }, "/notes": { post: operation("add_note") } },
      {
        security: [{ OAuth: ["openid"] }],
        components: { securitySchemes: { OAuth: { type: "oauth2", flows: { authorizationCode: flow } } } },
      },
    ),
    "specs/notes.json": {
      specVersion: 1,
      name: "Notes",
      secrets: [
        { name: "NOTES_TOKEN", hosts: [api.host] },
        ...(auth.clientSecret ? [{ name: "CLIENT_SECRET", hosts: [provider.host] }] : []),
      ],
      api: {
        document: "openapi/notes.json",
        expose: "all",
        auth: { OAuth: { token: "{{secrets.NOTES_TOKEN}}", ...auth } },
      },
    },
  };
}

/** An app sends `login` to sign in at the provider. `tokens` finishes, once the visitor is back at the app. */
export async function signInAs(base, server, login, visitor = newVisitor()) {
  const steps = oauthSteps(base);
  const attempt = steps.begin(await steps.newClient(), server ? `/${server}/mcp` : "/mcp");
  await visitor.go(attempt.url);
  await visitor.press("Sign in with Acme");
  await visitor.press("Log in", { login });
  async function tokens() {
    const code = new URL(visitor.url).searchParams.get("code");
    const response = await steps.exchange(attempt, code);
    if (!response.ok) throw new Error(`Not signed in, at ${visitor.url}: ${visitor.text}`);
    return { ...(await response.json()), client_id: attempt.clientId };
  }
  return { visitor, tokens, steps };
}
