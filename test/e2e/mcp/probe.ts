import { build } from "esbuild";

/** A `wrapper` for `startPostern` that may import from src/, to run a part of the Worker alone in workerd. */
export async function bundleProbe(source) {
  const { outputFiles } = await build({
    stdin: {
      contents: `export * from "./built.js";${source}`,
      resolveDir: `${import.meta.dirname}/../../../src`,
    },
    bundle: true,
    write: false,
    format: "esm",
    loader: { ".css": "text" },
    conditions: ["workerd", "worker"],
    external: ["./built.js", "cloudflare:*", "node:*"],
  });
  return outputFiles[0].text;
}
