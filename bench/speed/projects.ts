import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import petstore from "@readme/oas-examples/3.0/json/petstore.json" with { type: "json" };
import type { ProjectFiles } from "../harness/project.ts";
import { githubDocument } from "../on-demand.ts";

/** A named key, which costs more to check than the owner's. */
export const KEY = "postern_benchmark-key-0123456789abcdefghijklmnop";

/** The kinds of limit that apply by default, raised so that no call is refused. */
const RAISED = { perMinute: 1_000_000, concurrency: 100 };

type Limits = "off" | "raised" | "default";

export function project(apiUrl: string, limits: Limits, spec: object, document?: unknown): ProjectFiles {
  const sha256 = createHash("sha256").update(KEY).digest("hex");
  return {
    "postern.yaml": {
      activity: limits === "off" ? "off" : "on",
      rateLimit: { off: "off", raised: RAISED, default: undefined }[limits],
      keys: [{ name: "bench", sha256, servers: ["*"] }],
    },
    "specs/api.json": {
      specVersion: 1,
      secrets: [{ name: "API_TOKEN", hosts: [new URL(apiUrl).host] }],
      ...(limits === "raised" && { defaults: { rateLimit: RAISED } }),
      ...spec,
    },
    ...(document !== undefined && { "specs/openapi/api.json": document }),
  };
}

export const apiAt = (baseUrl: string) => ({
  document: "./openapi/api.json",
  baseUrl,
  auth: { bearer: "{{secrets.API_TOKEN}}" },
  expose: "all",
});

/** 19 of Petstore's 20 operations. */
export function petstoreProject(apiUrl: string, limits: Limits = "off", listing = "auto"): ProjectFiles {
  const api = { ...apiAt(apiUrl), exclude: { operations: ["logoutUser"] } };
  return project(apiUrl, limits, { api, listing }, petstore);
}

/** Petstore under `count` names, the first of which is `api`. */
export function manyServersProject(apiUrl: string, count: number): ProjectFiles {
  const one = petstoreProject(apiUrl);
  const others = Array.from({ length: count - 1 }, (_, at) => [
    `specs/shop${at}.json`,
    one["specs/api.json"],
  ]);
  return { ...one, ...Object.fromEntries(others) };
}

/** Petstore, where each caller stores their own token. */
export function personalProject(apiUrl: string): ProjectFiles {
  const api = { ...apiAt(apiUrl), exclude: { operations: ["logoutUser"] } };
  const secrets = [{ name: "API_TOKEN", perCaller: true }];
  return project(apiUrl, "off", { api, secrets }, petstore);
}

export function githubProject(apiUrl: string, limits: Limits, listing: "full" | "auto"): ProjectFiles {
  return project(apiUrl, limits, { api: apiAt(apiUrl), listing }, readFileSync(githubDocument(), "utf8"));
}

/** Two tools that fetch a page: one gives it as it is, and one selects from it and removes a field. */
export function pagesProject(apiUrl: string): ProjectFiles {
  const tool = {
    description: "One page of pets.",
    input: { type: "object", properties: { page: { type: "string" } }, required: ["page"] },
    http: {
      url: `${apiUrl}/pages/{{input.page}}`,
      headers: { Authorization: "Bearer {{secrets.API_TOKEN}}" },
    },
  };
  const output = { redact: ["email"], select: "items[].{id: id, name: name, owner: owner}" };
  const tools = [
    { ...tool, name: "whole" },
    { ...tool, name: "selected", output },
  ];
  return project(apiUrl, "off", { tools });
}
