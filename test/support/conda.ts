import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const CACHE = fileURLToPath(new URL("../../.cache/conda", import.meta.url));

/**
 * Installs conda-forge packages, such as `mcp=1.28.1`, in `<cache>/<name>`, and gives that folder's `bin`.
 * A finished install of the same packages is reused. Test files that run at once need different names.
 */
export async function installConda(name: string, packages: string[], cache = CACHE) {
  const prefix = join(cache, name);
  const stamp = join(prefix, ".installed");
  const wanted = packages.join(" ");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    rmSync(prefix, { recursive: true, force: true });
    const args = [
      "create",
      "-y",
      "-q",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ];
    await promisify(execFile)("micromamba", args).catch((cause) => {
      throw new Error(`Could not install ${wanted}. This suite needs micromamba on PATH.`, { cause });
    });
    writeFileSync(stamp, wanted);
  }
  return join(prefix, "bin");
}
