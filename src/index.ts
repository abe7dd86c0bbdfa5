export { createPostern, type Postern, type PosternOptions } from "./postern.ts";
export type { CatalogSource } from "./runtime/core/catalog.ts";
export { type CallEvent, logEvent, type PosternEvent } from "./runtime/core/events.ts";
export type { HookCall, Hooks } from "./runtime/core/hooks.ts";
export { type Effect, ToolError, type ToolErrorKind } from "./runtime/core/tool-error.ts";
export type { ToolResult, ToolValue } from "./runtime/core/tool-result.ts";
