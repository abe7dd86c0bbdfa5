import { confirm, isCancel, password, text } from "@clack/prompts";
import { CliError } from "./error.ts";

export async function answerTo<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await prompt;
  if (isCancel(answer)) throw new CliError("Cancelled.");
  return answer as Exclude<T, symbol>;
}

export const askSecret = async (message: string): Promise<string> =>
  (await answerTo(password({ message }))) ?? "";

export const askText = async (message: string, initialValue?: string): Promise<string> =>
  (await answerTo(text({ message, initialValue }))) ?? "";

export const askYesNo = async (message: string, initialValue = false): Promise<boolean> =>
  (await confirm({ message, initialValue })) === true;
