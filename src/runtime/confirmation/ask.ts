import { askObjectWithRetry } from "../core/ask-object.ts";
import { ToolError } from "../core/tool-error.ts";
import type { Env } from "../platform/env.ts";
import type { Confirmation } from "./confirmation.ts";

export async function askConfirmation<T>(
  env: Env,
  name: string,
  ask: (confirmation: DurableObjectStub<Confirmation>) => Promise<T>,
): Promise<T> {
  const answer = await askObjectWithRetry(async () => ({
    value: await ask(env.CONFIRMATIONS.getByName(name)),
  }));
  if (!answer) throw new ToolError("unavailable", "Confirmations could not be reached. Try again shortly.");
  return answer.value;
}
