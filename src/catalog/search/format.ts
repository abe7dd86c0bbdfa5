import type { Json } from "../json.ts";

/** One search result. */
export interface Hit {
  name: string;
  operation?: string;
  summary: string;
  call: "call_read_tool" | "call_write_tool";
  /** The required arguments, nested as the call takes them, with a type in place of each value. */
  required?: Json;
}
