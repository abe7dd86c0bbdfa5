#!/usr/bin/env node
import { endWithParent } from "./end-with-parent.js";
import { nodeIsRecent } from "./node-version.js";

const main = new URL("../dist/cli/main.js", import.meta.url);

function fail(message) {
  console.error(message);
  process.exit(1);
}

if (!nodeIsRecent)
  fail(`Postern needs Node 22.19 or later and found ${process.version}: see https://nodejs.org.`);
if (!process.getBuiltinModule("node:fs").existsSync(main))
  fail(
    `Postern was installed without its build. Install it again with its "prepare" script allowed, or from a tarball.`,
  );

if (/^"?postern\b[^&]*$/.test(process.env.npm_lifecycle_script ?? "")) endWithParent();
await import(main.href);
