import { Hono } from "hono";
import type { Env } from "../env.ts";

export const webConsole = new Hono<{ Bindings: Env }>();
