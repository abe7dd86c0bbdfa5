import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startRuntime } from "../../src/cli/workerd/runtime.ts";
import { notesApi, project, upstream } from "../cli/support.ts";
import { connect } from "../support/clients.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { writeProject } from "../support/project.ts";
import { commandsIn, packCheckout, uploadedFiles } from "./support.ts";

const MINUTES = 60_000;
const copy = writeProject({});
const sources = {};

beforeAll(() => {
  Object.assign(sources, packCheckout(copy.dir));
}, 5 * MINUTES);
afterAll(copy.remove);

test.for(["tarball", "git"])(
  "installed from its %s, Postern calls a tool and deploys",
  { timeout: 10 * MINUTES },
  async (kind, { onTestFinished }) => {
    const api = await upstream(({ path }) => ({
      json: path === "/openapi.json" ? notesApi("/") : ["a note"],
    }));
    const folder = project({ "package.json": {} });
    const { install, npx } = commandsIn(folder);

    await install(sources[kind]);
    await npx("postern", "init", "--yes");
    await npx("postern", "add", `${api.url}/openapi.json`, "--name", "notes");
    expect(await npx("postern", "call", "notes", "listNotes")).toContain(`["a note"]\n`);
    expect(await npx("postern", "check")).toContain("No errors");
    expect(readdirSync(folder.path("node_modules/postern"))).not.toContain("src");
    expect(folder.read("node_modules/postern/dist/THIRD-PARTY-LICENSES.txt")).toMatch(/^commander /m);
    const [, schema] = /\$schema=(.*)/.exec(folder.read("specs/notes.yaml"));
    expect(JSON.parse(folder.read(join("specs", schema))).title).toBe("Postern spec file");

    // What Wrangler would upload, and nothing else, must be a working Worker.
    expect(await npx("wrangler", "deploy", "--dry-run", "--outdir", "out")).not.toContain("WARNING");
    const files = uploadedFiles(folder.path("out"));
    const { url, miniflare } = await startRuntime({ files, vars: { POSTERN_KEY: OWNER_KEY } });
    onTestFinished(() => miniflare.dispose());
    const client = await connect(`${url}/notes`, { key: OWNER_KEY });
    expect((await client.call("listNotes")).text).toBe(`["a note"]`);
    await client.close();

    await npx("postern", "init", "--env", "staging");
    expect(await npx("wrangler", "deploy", "--dry-run", "--env", "staging")).toMatch(
      /env\.LIMITER[^]*"staging"/,
    );
  },
);
