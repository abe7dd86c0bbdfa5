import { Hono } from "hono";
import type { Env } from "../env.ts";

export const approval = new Hono<{ Bindings: Env }>();
