import type { Input, InvokeOptions } from "../../runtime/core/call.ts";
import type { ConfirmationQuestion } from "../../runtime/core/tool-error.ts";
import type { Rendered } from "../render/result.ts";

/** A `tools/call`, as the client sent it. */
export interface ToolCallParams extends Pick<InvokeOptions, "signal" | "user" | "onProgress"> {
  name: string;
  input: Input;
}

export type ToolAnswer = Rendered | ConfirmationQuestion;
