import { existsSync } from "node:fs";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { serve, type ServeOptions } from "./serve.ts";
import { CliError } from "../../terminal/error.ts";

export function dev(file: string | undefined, options: ServeOptions): Promise<never> {
  if (file === undefined) return serve(options);
  const path = [resolve(file), resolve(options.project, file)].find(existsSync);
  if (!path) throw new CliError(`${file} does not exist.`);

  // A build reads nothing outside its project, so a file from elsewhere is served as part of its own.
  const folder = dirname(path);
  const isInside = path.startsWith(resolve(options.project) + sep);
  const project = isInside ? options.project : basename(folder) === "specs" ? dirname(folder) : folder;
  return serve({ ...options, project, specFiles: () => [relative(project, path).replaceAll(sep, "/")] });
}
