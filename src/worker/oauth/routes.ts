import { Hono } from "hono";
import type { Env } from "../env.ts";

export const oauth = new Hono<{ Bindings: Env }>();
