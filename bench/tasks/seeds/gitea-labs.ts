import type { Api } from "../task.ts";
import { draw, pick, range } from "./data.ts";
import { STAFF } from "./gitea.ts";

const [SDK, CLI] = ["/repos/labs/sdk", "/repos/labs/cli"];

/** The organization labs, which has commits, pull requests, releases and a wiki. */
export async function seedLabs(api: Api): Promise<void> {
  const post = (path: string, body: object) => api("POST", path, body);
  await post("/orgs", { username: "labs" });
  for (const name of ["sdk", "cli"]) await post("/orgs/labs/repos", { name, auto_init: true });
  for (const name of STAFF) await api("PUT", `${SDK}/collaborators/${name}`, { permission: "write" });

  const rota = range(52).map((week) => `| ${week} | ${pick(`rota${week}`, STAFF)} |`);
  await post(`${SDK}/wiki/new`, {
    title: "On call",
    content_base64: btoa(`| Week | Person |\n| --- | --- |\n${rota.join("\n")}\n`),
  });
  for (const n of range(64)) {
    const name = pick(`commit${n}`, STAFF);
    await post(`${SDK}/contents/src/part-${n}.txt`, {
      content: btoa(`Part ${n}\n`),
      message: `Add part ${n}`,
      author: { name, email: `${name}@example.test` },
    });
  }
  for (const n of range(10)) {
    const head = `change-${n}`;
    await post(`${SDK}/contents/changes/${n}.txt`, { content: btoa(`Change ${n}\n`), new_branch: head });
    await post(`${SDK}/pulls`, { title: `Change ${n}`, head, base: "main" });
    for (const reviewer of STAFF.slice(0, draw(`reviewers${n}`, 3))) {
      const event = pick(`review${n}${reviewer}`, ["APPROVED", "APPROVED", "REQUEST_CHANGES", "COMMENT"]);
      await post(`${SDK}/pulls/${n}/reviews?sudo=${reviewer}`, { event, body: "I have read it." });
    }
    if (n % 5 === 0) await api("PATCH", `${SDK}/pulls/${n}`, { state: "closed" });
  }
  for (const n of range(14)) {
    const prerelease = draw(`prerelease${n}`, 2) === 0;
    const tag = `v${n < 9 ? 1 : 2}.${n}.0${prerelease ? "-rc1" : ""}`;
    await post(`${CLI}/releases`, { tag_name: tag, name: tag, prerelease });
  }
}
