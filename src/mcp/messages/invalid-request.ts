import { HttpError } from "../../runtime/core/http-error.ts";

export const invalidRequest = (reason: string): HttpError =>
  new HttpError(400, `Invalid request: ${reason}`, { code: -32600 });
