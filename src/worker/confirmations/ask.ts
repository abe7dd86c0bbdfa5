import { askObjectWithRetry } from "../ask-object.ts";
import { Failure } from "../call/failure.ts";
import type { Env } from "../env.ts";
import type { Confirmation } from "./confirmation.ts";

export async function askConfirmation<T>(
  env: Env,
  name: string,
  ask: (confirmation: DurableObjectStub<Confirmation>) => Promise<T>,
): Promise<T> {
  const answer = await askObjectWithRetry(async () => ({
    value: await ask(env.CONFIRMATIONS.getByName(name)),
  }));
  if (!answer) throw new Failure("unavailable", "Confirmations could not be reached. Try again shortly.");
  return answer.value;
}
