import { Hono } from "hono";
import type { Env } from "../env.ts";

export const sse = new Hono<{ Bindings: Env }>();
