import { isHttpsOrLoopback } from "../../formats/http/hosts.ts";
import { listIn, objectIn, own } from "../../formats/json/objects.ts";
import { valueAt } from "../source/source.ts";
import { textIn, textsIn } from "./fields.ts";
import type { Located } from "./references.ts";

const STARTS_WITH_HOST = /^([a-z\d-]+\.)+[a-z]{2,}(:\d+)?(\/|$)/i;

/** The server that `owner` (the document, a path item or an operation) names, or else the inherited one. */
export function serverUrlOf(owner: Located, inherited?: string): string | undefined {
  const servers = listIn(objectIn(owner.value).servers);
  if (servers.length === 0) return inherited;
  const urls = servers.flatMap((_, index) => fillVariables(owner, ["servers", index]) ?? []);
  return chooseServer(urls.map((url) => completed(url, inherited)));
}

/** The first https or loopback URL, or else the first absolute one. */
export function chooseServer(urls: string[]): string | undefined {
  const absolute = urls
    .flatMap((url) => URL.parse(url) ?? [])
    .filter((url) => /^https?:$/.test(url.protocol));
  const best = absolute.find(isHttpsOrLoopback) ?? absolute[0];
  const address = (best ? best.origin + best.pathname : urls[0])?.replace(/(?<!\/)\/+$/, "");
  return best?.search ? address + best.search : address;
}

/** OpenAPI allows no query in a server's URL, yet documents put a version or a tenant there. */
export function splitServerUrl(url?: string): { serverUrl?: string; serverQuery: [string, string][] } {
  const [serverUrl, query] = url?.split(/\?(.*)/s) ?? [];
  return { serverUrl, serverQuery: [...new URLSearchParams(query)] };
}

/** Undefined where a variable has no value, since the rest of the URL would name some other place. */
function fillVariables({ source, path }: Located, server: [string, number]): string | undefined {
  const at = [...path, ...server];
  const { url, variables } = objectIn(valueAt(source.data, at));
  const filled = textIn(url)
    ?.trim()
    .replace(/\{([^{}]*)\}/g, (placeholder, name: string) => {
      const choices = textsIn(objectIn(own(objectIn(variables), name)).enum);
      return source.textOf([...at, "variables", name, "default"]) ?? choices[0] ?? placeholder;
    });
  return filled?.includes("{") ? undefined : filled;
}

function completed(url: string, inherited: string | undefined): string {
  if (url.startsWith("//")) return `https:${url}`;
  if (STARTS_WITH_HOST.test(url)) return `https://${url}`;
  return URL.parse(url, inherited && `${splitServerUrl(inherited).serverUrl}/`)?.href ?? url;
}
