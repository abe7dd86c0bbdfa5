// Stands in front of the built Worker, as its index.js, and gives KV the limits that it has on Cloudflare:
// one write a second to a key, and reads that go on giving the first value that they saw.
import { env } from "cloudflare:workers";

export * from "./built.js";
export { default } from "./built.js";

const methods = Object.getPrototypeOf(env.OAUTH_KV);
const { get } = methods;
const cached = new Map();
const writtenAt = new Map();

methods.get = async function (key, options) {
  if (!cached.has(key)) cached.set(key, await get.call(this, key));
  const text = cached.get(key);
  return (options?.type ?? options) === "json" ? JSON.parse(text) : text;
};

for (const name of ["put", "delete"]) {
  const write = methods[name];
  methods[name] = async function (key, ...rest) {
    if (Date.now() - (writtenAt.get(key) ?? 0) < 1000)
      throw new Error("KV PUT failed: 429 Too Many Requests");
    writtenAt.set(key, Date.now());
    return write.call(this, key, ...rest);
  };
}
