import type { FieldEncoding, RequestPlan } from "../../../catalog/request.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import { headersAt, queryAt } from "../templates/headers-and-query.ts";
import type { HttpSpec } from "../file/format.ts";
import { httpLimits } from "./limits.ts";
import { templatedAt } from "../templates/template.ts";
import { urlAt } from "../templates/url.ts";

/** A hand-written request. */
export function compileHttp(context: SpecContext, http: HttpSpec, node: SourceNode): RequestPlan {
  const method = http.method?.toUpperCase() ?? "GET";
  const { baseUrl, path, query } = urlAt(node.at("url"));
  query.push(...queryAt(node.at("query")));
  if (method === "GET" && (http.body !== undefined || http.form))
    node.at(http.form ? "form" : "body").error("A GET has no body. Set method, or use query.");
  if (http.body !== undefined && http.form) node.at("form").error("Give body or form, not both.");
  if (http.body !== undefined) checkLabelIsJson(node.at("headers"));

  return {
    method,
    baseUrl,
    path,
    query: query.map((parameter) => ({ ...parameter, keepsName: true })),
    headers: headersAt(node.at("headers")),
    body: bodyOf(http, node),

    limits: httpLimits(context, node),
  };
}

/**
 * `body` is always sent as JSON, whatever `Content-Type` says: in other formats, we could not escape its
 * arguments.
 */
function checkLabelIsJson(headers: SourceNode): void {
  const name = Object.keys(headers.value ?? {}).find((key) => key.toLowerCase() === "content-type");
  if (name === undefined || /json|\{\{/i.test(headers.at(name).text)) return;
  headers.at(name).warn(`body is sent as JSON, whatever ${name} says. For a form, use form in its place.`);
}

function bodyOf({ body, form }: HttpSpec, node: SourceNode): RequestPlan["body"] {
  if (body !== undefined)
    return { mediaType: "application/json", encoding: "json", value: templatedAt(node.at("body")) };
  if (!form) return undefined;
  // A nested map goes as `a[b]=c`, which is what APIs that take forms expect of one.
  const nested = Object.entries(form).filter(([, value]) =>
    [value].flat().some((item) => typeof item === "object"),
  );
  const fields = nested.map(([name]): [string, FieldEncoding] => [
    name,
    { style: "deepObject", explode: true },
  ]);
  const value = templatedAt(node.at("form"), true);
  return {
    mediaType: "application/x-www-form-urlencoded",
    encoding: "form",
    fields: Object.fromEntries(fields),
    value,
  };
}
