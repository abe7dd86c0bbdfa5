import { httpClient, sseClient } from "../harness/client.ts";
import { OWNER_KEY } from "../harness/project.ts";
import { API_TOKEN, LONG_ID_PREFIX } from "./api.ts";
import { type Connect, inWorker, once, over } from "./in-worker.ts";
import { peerCase } from "./peer.ts";
import { githubProject, KEY, pagesProject, personalProject, petstoreProject } from "./projects.ts";
import { scaleCases } from "./scale.ts";
import { scriptCases } from "./scripts.ts";
import { calling, CALLS, GITHUB_TOOL, GITHUB_TOOLS, listing, packOther, packPostern } from "./sides.ts";

/** The tests' own OAuth client. It has no types, so its path is one that the compiler does not follow. */
const { obtainToken } = (await import(import.meta.resolve("../../test/support/oauth.ts"))) as {
  obtainToken: (serverUrl: string, key: string) => Promise<string>;
};

/** What is measured, by group. `warm` cases are repeated in one process, and `first` ones each get a new one. */
export function casesFor(apiUrl: string) {
  const floor = once(() => packOther("floor", apiUrl));
  const stockSmall = once(() => packOther("stock", apiUrl, 19));
  const stockLarge = once(() => packOther("stock", apiUrl, GITHUB_TOOLS));
  const petstore = once(() => packPostern(petstoreProject(apiUrl)));
  const limited = once(() => packPostern(petstoreProject(apiUrl, "raised")));
  const petstoreSearch = once(() => packPostern(petstoreProject(apiUrl, "off", "search")));
  const github = once(() => packPostern(githubProject(apiUrl, "off", "full")));
  const githubSearch = once(() => packPostern(githubProject(apiUrl, "off", "auto")));
  const githubDefault = once(() => packPostern(githubProject(apiUrl, "default", "auto")));
  const personal = once(() => packPostern(personalProject(apiUrl)));
  const pages = once(() => packPostern(pagesProject(apiUrl)));

  const search = calling(
    "search_tools",
    { query: "list the open issues of a repository" },
    /issues_list-for-repo/,
  );
  const things = "issues labels releases tags branches commits teams gists forks milestones".split(" ");
  const searchForTen = calling(
    "search_tools",
    { query: things.map((thing) => `list ${thing}`) },
    /list-forks/,
  );
  const describe = calling("describe_tool", { name: GITHUB_TOOL }, /account_id/);
  const page = (tool: string, name: string, expected: RegExp) => calling(tool, { page: name }, expected);
  const selected = /^\[\{"id":0,"name":"Rex 0","owner":\{"name":"Ada"\}\}/;

  const compared = [
    inWorker("call, floor", floor, CALLS.other),
    inWorker("call, Petstore", petstore, CALLS.petstore),
    inWorker("call, GitHub", github, CALLS.github),
    inWorker("2026 call, GitHub", github, CALLS.github, over("2026")),
    inWorker("call, stock with 19 tools", stockSmall, CALLS.other, over("2025", "/mcp")),
    inWorker("call, stock with 1,234 tools", stockLarge, CALLS.other, over("2025", "/mcp")),
    peerCase(apiUrl, "call, peer", CALLS.peer),
    inWorker("call, Petstore, limits on", limited, CALLS.petstore),
  ];
  const code = `return (await call("${GITHUB_TOOL}", { account_id: 7 })).name`;
  const firstRequests = {
    list: listing(6),
    search,
    describe_tool: describe,
    call_read_tool: CALLS.wrapped,
    script: calling("run_read_script", { code }, /^"Rex 7"$/),
  };
  const asOwner: Connect = (origin) => httpClient(`${origin}/api/mcp`, OWNER_KEY);

  return {
    calls: [
      // Two processes of one program can differ by a tenth, so each side of a target gets three.
      ...compared,
      ...compared,
      ...compared,
      inWorker("2026 call, Petstore", petstore, CALLS.petstore, over("2026")),
      inWorker("2026 call, stock with 19 tools", stockSmall, CALLS.other, over("2026", "/mcp")),
      inWorker("2026 call, stock with 1,234 tools", stockLarge, CALLS.other, over("2026", "/mcp")),
      inWorker("2026 call, Petstore, limits on", limited, CALLS.petstore, over("2026")),
    ],
    lists: [
      inWorker("list, Petstore", petstore, listing(19)),
      inWorker("list, GitHub", github, listing(GITHUB_TOOLS)),
      inWorker("2026 list, GitHub", github, listing(GITHUB_TOOLS), over("2026")),
      peerCase(apiUrl, "list, peer", listing(GITHUB_TOOLS)),
    ],
    search: [
      inWorker(
        "search, Petstore",
        petstoreSearch,
        calling("search_tools", { query: "find a pet by id" }, /getPetById/),
      ),
      inWorker("search, GitHub", githubSearch, search),
      inWorker("search for ten needs, GitHub", githubSearch, searchForTen),
      inWorker("describe_tool, GitHub", githubSearch, describe),
      inWorker("call_read_tool, GitHub", githubSearch, CALLS.wrapped),
    ],
    scripts: scriptCases(apiUrl),
    scale: scaleCases(apiUrl),
    doors: [
      inWorker("call with a key, Petstore", petstore, CALLS.petstore),
      inWorker("call with an OAuth token, Petstore", petstore, CALLS.petstore, async (origin) =>
        httpClient(`${origin}/api/mcp`, await obtainToken(`${origin}/api/mcp`, KEY)),
      ),
      inWorker("call with a stored credential, Petstore", personal, CALLS.petstore, async (origin) => {
        const stored = { method: "PUT", headers: { "x-api-key": KEY }, body: API_TOKEN };
        await fetch(`${origin}/api/credentials/API_TOKEN`, stored);
        return httpClient(`${origin}/api/mcp`, KEY);
      }),
      inWorker("call over SSE, Petstore", petstore, CALLS.petstore, (origin) =>
        sseClient(`${origin}/api/sse`, KEY),
      ),
    ],
    responses: [
      inWorker("1 KB", pages, page("whole", "small", /^\{"total":4,.*\]\}$/)),
      inWorker("1 MB of text, served as bytes", pages, page("whole", "csv", /^id,name/)),
      inWorker("1 KB, select and redact", pages, page("selected", "small", selected)),
      inWorker("1 MB, shortened", pages, page("whole", "large", /^\{"total":\d+,.*\nShortened.*\nmore: /s)),
      inWorker("1 MB, select and redact", pages, page("selected", "large", selected)),
      inWorker("1 MB, select and redact, with a next page", pages, page("selected", "paged", selected)),
      inWorker(
        "1 MB, select and redact, secret echoed",
        pages,
        page("selected", "echo", /"name":"\[redacted\]"/),
      ),
      inWorker(
        "1 MB, select and redact, 64-bit ids",
        pages,
        page("selected", "long", new RegExp(`"id":${LONG_ID_PREFIX}101,`)),
      ),
    ],
    start: [
      inWorker("floor", floor, CALLS.other),
      inWorker("Petstore", petstore, CALLS.petstore),
      inWorker("GitHub", github, CALLS.github),
      peerCase(apiUrl, "peer", CALLS.peer),
    ],
    first: [
      inWorker("call, floor", floor, CALLS.other),
      ...Object.entries(firstRequests).flatMap(([name, exchange]) => [
        inWorker(name, githubDefault, exchange),
        inWorker(`${name}, no Durable Object`, githubSearch, exchange, asOwner),
      ]),
      inWorker("2026 call_read_tool", githubDefault, CALLS.wrapped, over("2026")),
      inWorker("full list, no Durable Object", github, listing(GITHUB_TOOLS), asOwner),
    ],
  };
}
