import { posix } from "node:path";
import type { Api } from "../../openapi/api.ts";
import { loadApi } from "../../openapi/load.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { readSource } from "../../source/read.ts";
import { specFilesOf } from "../../source/spec-files.ts";
import type { ApiSpec } from "../file/format.ts";
import { withHintOverrides } from "./hint-overrides.ts";

/** The document that a spec's `api` names, with its overlays and corrections applied. */
export async function loadDocument(
  spec: ApiSpec,
  node: SourceNode,
  projectDir: string,
): Promise<Api | undefined> {
  const { overlays = [] } = spec;
  const { problems } = node;
  const read = (at: SourceNode) => {
    if (/^https?:\/\//i.test(at.text))
      return at.error(`The build reads no network. Download the document with "postern add ${at.text}".`);
    const written = at.text.replaceAll("\\", "/");
    const file = posix.isAbsolute(written) ? written : posix.join(posix.dirname(node.source.file), written);
    const isServed = specFilesOf(projectDir).includes(file);
    if (!isServed) return readSource(projectDir, file, problems, at.place);
    return at.error(
      `${file} is directly in specs/, so it would also be served whole. Move it to specs/openapi/.`,
    );
  };
  const document = read(node.at("document"));
  const sources = overlays.flatMap((_, index) => read(node.at("overlays").item(index)) ?? []);
  if (!document || sources.length < overlays.length) return undefined;
  const api = await loadApi(document, { projectDir, overlays: sources, problems });
  return api && withHintOverrides(api, spec, node);
}
