import { posix } from "node:path";
import type { Api } from "../openapi/api.ts";
import { loadApi } from "../openapi/load.ts";
import type { Site } from "../site.ts";
import { readSource } from "../source/read.ts";
import { specFilesOf } from "../spec-files.ts";
import type { ApiSpec } from "./format.ts";
import { withCorrectedKinds } from "./kinds.ts";

/** The document that a spec's `api` names, with its overlays and corrections applied. */
export async function loadDocument(spec: ApiSpec, site: Site, projectDir: string): Promise<Api | undefined> {
  const { overlays = [] } = spec;
  const { problems } = site;
  const read = (at: Site) => {
    if (/^https?:\/\//i.test(at.text))
      return at.error(`The build reads no network. Download the document with "postern add ${at.text}".`);
    const written = at.text.replaceAll("\\", "/");
    const file = posix.isAbsolute(written) ? written : posix.join(posix.dirname(site.source.file), written);
    const isServed = specFilesOf(projectDir).includes(file);
    if (!isServed) return readSource(projectDir, file, problems, at.place);
    return at.error(
      `${file} is directly in specs/, so it would also be served whole. Move it to specs/openapi/.`,
    );
  };
  const document = read(site.at("document"));
  const listed = site.at("overlays");
  const sources = overlays.flatMap(
    (_, index) => read(Array.isArray(listed.value) ? listed.at(index) : listed) ?? [],
  );
  if (!document || sources.length < overlays.length) return undefined;
  const api = await loadApi(document, { projectDir, overlays: sources, problems });
  return api && withCorrectedKinds(api, spec, site);
}
