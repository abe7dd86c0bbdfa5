import { askObjectWithRetry } from "../core/ask-object.ts";
import type { ObjectContext } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";
import type { Confirmation } from "./confirmation.ts";

export const confirmationNamed = ({ env }: ObjectContext, name: string): DurableObjectStub<Confirmation> =>
  (env.CONFIRMATIONS as unknown as DurableObjectNamespace<Confirmation>).getByName(name);

export async function askConfirmation<T>(
  context: ObjectContext,
  name: string,
  ask: (confirmation: DurableObjectStub<Confirmation>) => Promise<T>,
): Promise<T> {
  const answer = await askObjectWithRetry(context, async () => ({
    value: await ask(confirmationNamed(context, name)),
  }));
  if (!answer) throw new ToolError("unavailable", "Confirmations could not be reached. Try again shortly.");
  return answer.value;
}
