// npm runs this after an install in the checkout, and before it packs or installs Postern from git.
import { nodeIsRecent } from "../bin/node-version.js";
import { markInstalled } from "./install-stamp.js";

await import("./build.js");

// Otherwise a plain `wrangler deploy` would have its own packages installed again underneath it.
if (nodeIsRecent && ["install", "ci"].includes(process.env.npm_command)) markInstalled();
