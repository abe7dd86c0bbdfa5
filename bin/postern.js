#!/usr/bin/env node
import { nodeIsRecent } from "./node-version.js";

if (nodeIsRecent) {
  await import("../dist/cli/main.js");
} else {
  console.error(`Postern needs Node 22.19 or later and found ${process.version}: see https://nodejs.org.`);
  process.exitCode = 1;
}
