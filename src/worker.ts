import manifest from "./catalog/manifest.txt";
import { createPostern } from "./index.ts";

/** Not written into the `import`, where a bundler would take it for a glob. */
const shardPath = (path: string): string => `./catalog/${path}`;

/** The Worker that `postern build` ships. */
const postern = createPostern({
  catalog: {
    manifest,
    load: async (path) => ((await import(shardPath(path))) as { default: string }).default,
  },
});

export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
export default { fetch: postern.fetch };
