import type { Api } from "../task.ts";
import { draw, pick, range } from "./data.ts";

export const STAFF = ["alice", "bruno", "chen", "dana"];
const PARTS = ["Cart", "Checkout", "Search", "Invoice", "Login", "Wishlist", "Catalogue", "Shipping"];
const FAULTS = ["is slow on phones", "loses its state", "shows a wrong total", "needs clearer wording"];
const DETAILS = [
  "A customer reported this by email, and support could reproduce it twice on the staging site.",
  "The request ends in a timeout after thirty seconds, mostly in the evening when traffic peaks.",
  "It began with the last release. Clearing the cache helps for an hour or so, and then it is back.",
];
const SERVICES = "auth billing cdn email export gateway ledger media metrics queue search sms".split(" ");

const changelog = range(400)
  .map((n) => {
    const lines = range(4).map(
      (line) => `- ${pick(`p${n}.${line}`, PARTS)}: mended case ${draw(`c${n}.${line}`, 9000)}.`,
    );
    if (n === 317) lines.push("- Removed the legacy coupon importer.");
    if (n === 352) lines.push("- Deprecated the legacy coupon importer.");
    return `## 3.${Math.floor((400 - n) / 10)}.${(400 - n) % 10}\n\n${lines.join("\n")}\n`;
  })
  .join("\n");

const orders = range(2500).map((n) =>
  [
    n,
    pick(`r${n}`, ["north", "south", "east"]),
    pick(`s${n}`, ["paid", "paid", "shipped", "refunded"]),
    draw(`a${n}`, 20000),
  ].join(),
);

export const SITE_CONFIG = "title = Workshop\ntheme = light\npage_size = 20\n";

export async function seedGitea(api: Api): Promise<void> {
  const post = (path: string, body: object) => api("POST", path, body);
  const idsOf = async (path: string, bodies: object[]) => {
    const ids: number[] = [];
    for (const body of bodies) ids.push((await post(path, body)).id);
    return ids;
  };
  const labels = (repo: string, names: string[]) =>
    idsOf(
      `/repos/${repo}/labels`,
      names.map((name) => ({ name, color: "#336699" })),
    );
  const commit = (repo: string, files: Record<string, string>) =>
    post(`/repos/${repo}/contents`, {
      files: Object.entries(files).map(([path, text]) => ({
        operation: "create",
        path,
        content: btoa(text),
      })),
    });

  for (const username of [...STAFF, "erik"])
    await post("/admin/users", {
      username,
      email: `${username}@example.test`,
      password: crypto.randomUUID(),
      must_change_password: false,
    });
  // Questions are about acme. Each change has a repository of its own in workshop.
  for (const username of ["acme", "workshop"]) await post("/orgs", { username });
  for (const [name, members] of Object.entries({ platform: ["alice", "chen"], support: ["bruno", "dana"] })) {
    const team = {
      name,
      permission: "write",
      includes_all_repositories: true,
      units: ["repo.code", "repo.issues"],
    };
    const { id } = await post("/orgs/acme/teams", team);
    for (const member of members) await api("PUT", `/teams/${id}/members/${member}`);
  }

  await post("/orgs/acme/repos", { name: "shop" });
  await commit("acme/shop", {
    "CHANGELOG.md": changelog,
    "data/orders.csv": `id,region,status,cents\n${orders.join("\n")}\n`,
  });
  const kinds = await labels("acme/shop", ["bug", "feature", "docs"]);
  const milestones = await idsOf(
    "/repos/acme/shop/milestones",
    ["03-14", "06-09", "10-23"].map((day, index) => ({
      title: `v${index + 4}.0`,
      due_on: `2031-${day}T12:00:00Z`,
    })),
  );
  for (const n of range(120)) {
    await post(`/repos/acme/shop/issues?sudo=${pick(`author${n}`, STAFF)}`, {
      title:
        n === 37
          ? "Gift cards expire a day early"
          : `${pick(`part${n}`, PARTS)} ${pick(`fault${n}`, FAULTS)}`,
      body: pick(`body${n}`, DETAILS),
      labels: [pick(`label${n}`, kinds)],
      milestone: pick(`milestone${n}`, milestones),
      assignees: n === 37 || draw(`assigned${n}`, 2) ? [pick(`assignee${n}`, STAFF)] : [],
      closed: draw(`closed${n}`, 3) === 0,
    });
    if (draw(`commented${n}`, 2))
      await post(`/repos/acme/shop/issues/${n}/comments?sudo=${pick(`commenter${n}`, STAFF)}`, {
        body: "I can reproduce this.",
      });
  }

  for (const [index, name] of SERVICES.entries()) {
    const path = `/repos/acme/${name}`;
    await post("/orgs/acme/repos", { name, description: `The ${name} service` });
    // These repositories get no event afterwards, so no hook is ever delivered.
    const hook = {
      type: "gitea",
      events: ["push"],
      config: { url: "http://127.0.0.1/hook", content_type: "json" },
    };
    if (index % 5 !== 2) await post(`${path}/hooks`, { ...hook, active: index % 7 !== 3 });
    if (index % 3 === 1)
      await api("PUT", `${path}/collaborators/erik`, { permission: index === 4 ? "read" : "write" });
    if (index % 4 !== 1)
      await post(`${path}/branch_protections`, { rule_name: "main", required_approvals: index % 3 });
  }

  for (const name of ["inbox", "palette", "roadmap", "launch", "site", "triage"])
    await post("/orgs/workshop/repos", { name });
  await commit("workshop/site", { "config/site.ini": SITE_CONFIG });
  await labels(
    "workshop/palette",
    range(64).map((n) => `${pick(`palette${n}`, ["tmp-", "area-", "team-", "not-tmp-"])}${n}`),
  );
  const [stale, active] = await labels("workshop/inbox", ["stale", "active"]);
  for (const n of range(56))
    await post("/repos/workshop/inbox/issues", {
      title: `Request ${n}`,
      labels: [draw(`stale${n}`, 5) < 3 ? stale : active],
    });
  const quarters = await idsOf(
    "/repos/workshop/roadmap/milestones",
    ["Spring", "Summer", "Autumn"].map((title) => ({ title })),
  );
  const [, question] = await labels("workshop/triage", ["needs-info", "question"]);
  for (const n of range(18)) {
    await post("/repos/workshop/roadmap/issues", {
      title: `Plan ${n}`,
      milestone: quarters[n % 3],
      closed: n % 4 === 0,
    });
    await post("/repos/workshop/triage/issues", {
      title: `Report ${n}`,
      body: pick(`report${n}`, ["", "It fails at start."]),
      labels: n % 3 ? [] : [question],
      closed: n % 5 === 0,
    });
  }
}
