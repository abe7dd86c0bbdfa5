import { type Ask, type Era, httpClient } from "../harness/client.ts";
import type { Packed } from "../harness/workerd.ts";
import { KEY } from "./projects.ts";
import type { Exchange } from "./sides.ts";
import type { Case } from "./warm.ts";

type Pack = () => Promise<Packed>;
export type Connect = (origin: string) => Ask | Promise<Ask>;

/** Cases that share a Worker build it once. */
export function once(pack: Pack): Pack {
  let packed: Promise<Packed> | undefined;
  return () => (packed ??= pack());
}

export const over =
  (era: Era, path = "/api/mcp"): Connect =>
  (origin) =>
    httpClient(origin + path, KEY, era);

export function inWorker(name: string, pack: Pack, exchange: Exchange, connect = over("2025")): Case {
  const prepare = async () => {
    const packed = await pack();
    return async () => {
      const server = await packed.start();
      return { ...server, ask: await connect(server.url) };
    };
  };
  return { name, exchange, prepare };
}
