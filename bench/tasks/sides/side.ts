import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Access } from "../servers.ts";

export const CLIENT_INFO = { name: "postern-bench", version: "1.0.0" };

/** Sets a product up for these servers, with its files in `dir`, and connects to it. */
export type StartSide = (
  accesses: Access[],
  dir: string,
) => Promise<{ client: Client; stop(): Promise<unknown> }>;
