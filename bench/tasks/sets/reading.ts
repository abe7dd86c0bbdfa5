import type { Api, Json } from "../task.ts";

/** Every page of a Gitea list. */
export async function listOf(gitea: Api, path: string): Promise<Json[]> {
  const records: Json[] = [];
  for (let page = 1; ; page++) {
    const more = await gitea("GET", `${path}${path.includes("?") ? "&" : "?"}limit=50&page=${page}`);
    records.push(...more);
    if (more.length < 50) return records;
  }
}

/** Every page of a Prefect collection's `filter`. */
export async function filtered(prefect: Api, path: string, filter: object = {}): Promise<Json[]> {
  const records: Json[] = [];
  for (;;) {
    const more = await prefect("POST", `${path}/filter`, { ...filter, offset: records.length, limit: 200 });
    records.push(...more);
    if (more.length < 200) return records;
  }
}

export const namesOf = (records: Json[] | null, key = "name"): string[] =>
  (records ?? []).map((record) => record[key]).toSorted();

/** A repository's issues, open and closed, by number. */
export async function issuesOf(gitea: Api, repo: string) {
  const issues = await listOf(gitea, `/repos/${repo}/issues?state=all&type=issues`);
  return issues
    .map((issue) => ({
      number: issue.number as number,
      title: issue.title as string,
      body: issue.body as string,
      isOpen: issue.state === "open",
      author: issue.user.login as string,
      labels: namesOf(issue.labels),
      assignees: namesOf(issue.assignees, "login"),
      milestone: issue.milestone?.title as string | undefined,
    }))
    .toSorted((a, b) => a.number - b.number);
}

export type Issue = Awaited<ReturnType<typeof issuesOf>>[number];

/** The names of acme's repositories whose list at `path` passes `test`. */
export async function reposWhere(gitea: Api, path: string, test: (records: Json[], repo: string) => unknown) {
  const found: string[] = [];
  for (const name of namesOf(await listOf(gitea, "/orgs/acme/repos")))
    if (await test(await gitea("GET", `/repos/acme/${name}/${path}`), name)) found.push(name);
  return found;
}

/** The most frequent value and its count. Throws on a tie, which would give a task two answers. */
export function commonest(values: string[]): [string, number] {
  const [first, second] = [...Map.groupBy(values, (value) => value)].toSorted(
    (a, b) => b[1].length - a[1].length,
  );
  if (!first || first[1].length === second?.[1].length)
    throw new Error(`No one value is commonest: ${values}`);
  return [first[0], first[1].length];
}

export const contentOf = async (jupyter: Api, path: string) =>
  (await jupyter("GET", `/contents/${path}`)).content;

/** The text of each file in a Jupyter folder, by name. */
export async function filesOf(jupyter: Api, folder: string): Promise<Record<string, string>> {
  const names = namesOf(await contentOf(jupyter, folder));
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await contentOf(jupyter, `${folder}/${name}`)])),
  );
}
