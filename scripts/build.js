// Builds dist/: the CLI for Node, and the library with its types. Other packages stay outside, for users to patch.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { licencesOf } from "./licences.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const STAMP = "dist/.built";
/** A script's memory limit counts what is in use. This also bounds the gaps between. */
const MOST_ENGINE_BYTES = 56 * 1024 * 1024;
/** The rest are for native extensions, and each export slows every script's start. */
const ENGINE_EXPORTS = /^(?:qjs_|wasm_|memory$|_initialize$|__stack_pointer$)/;

/** `import "node:fs"` also loads all that Node would load on demand, which is most of what `--help` costs. */
const lazyBuiltins = {
  name: "lazy-builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "builtin" }));
    onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

const guestAsText = {
  name: "guest-as-text",
  setup({ onLoad }) {
    onLoad({ filter: /engine.guest\.js$/ }, ({ path }) => ({ contents: readFileSync(path), loader: "text" }));
  },
};

function isFresh() {
  if (!existsSync(STAMP)) return false;
  const builtAt = statSync(STAMP).mtimeMs;
  const sources = readdirSync("src", { recursive: true }).map((file) => join("src", file));
  return [...sources, "package-lock.json", "scripts/build.js", "scripts/meter.js"].every(
    (file) => statSync(file).mtimeMs < builtAt,
  );
}

const isForCheckout = process.argv.includes("--if-stale");

if (!isForCheckout || !isFresh()) {
  const { build } = await import("esbuild");
  // Splitting keeps what is imported on demand out of start-up.
  const shared = {
    bundle: true,
    splitting: true,
    format: "esm",
    target: "esnext",
    metafile: true,
    logLevel: "warning",
  };
  rmSync("dist", { recursive: true, force: true });
  // The console's script runs in browsers. The Worker only serves its text.
  const page = await build({
    ...shared,
    entryPoints: ["src/web/console/browser/main.ts"],
    splitting: false,
    minify: true,
    write: false,
  });
  const [cli, library, engine] = await Promise.all([
    build({
      ...shared,
      entryPoints: ["src/cli/main.ts"],
      outdir: "dist/cli",
      platform: "node",
      packages: "external",
      alias: { commander: "./node_modules/commander/index.js" },
      plugins: [lazyBuiltins],
    }),
    build({
      ...shared,
      entryPoints: ["src/index.ts", "src/worker.ts"],
      outdir: "dist/library",
      packages: "external",
      external: ["./catalog.js"],
      define: { CONSOLE_SCRIPT: JSON.stringify(page.outputFiles[0].text) },
      loader: { ".css": "text" },
    }),
    // The script engine is whole in itself: a build copies it into each Worker that has scripts.
    build({
      ...shared,
      entryPoints: ["src/engine/engine.ts"],
      outdir: "dist/engine",
      splitting: false,
      minify: true,
      plugins: [guestAsText],
    }),
  ]);
  const { meter } = await import("./meter.js");
  const quickJs = readFileSync(new URL(import.meta.resolve("quickjs-wasi/quickjs.wasm")));
  writeFileSync(
    "dist/engine/quickjs.wasm",
    meter(quickJs, { maxBytes: MOST_ENGINE_BYTES, keptExports: ENGINE_EXPORTS }),
  );
  // Only an installed package needs declarations, and they take longer than all the rest.
  if (!isForCheckout) {
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "src/tsconfig.types.json"], {
      stdio: ["ignore", 2, 2],
    });
  }
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf([page, cli, library, engine]));
  writeFileSync(STAMP, "");
}
