import type { Command } from "commander";

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  postern ${line}`).join("\n")}`;

/**
 * An action that calls a command's function with its arguments, then its options and the global ones together.
 * The function is imported only when it runs, so that help is quick.
 */
export const run = (load: () => Promise<(...args: never[]) => unknown>) =>
  async function (this: Command): Promise<void> {
    const command = await load();
    await command(...([...this.processedArgs, this.optsWithGlobals()] as never[]));
  };
