import { DurableObject } from "cloudflare:workers";

export class SseSession extends DurableObject {}
