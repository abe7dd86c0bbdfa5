import { paint, plain } from "./output.ts";

/** An error that the user can fix. It is printed without a stack. */
export class CliError extends Error {}

export function reportError(error: unknown): void {
  // A file or socket error names its own cause. Anything else is a bug, and keeps its stack.
  const isForUser = error instanceof CliError || (error instanceof Error && "syscall" in error);
  console.error(isForUser ? `${paint("red", "error:", process.stderr)} ${plain(error.message)}` : error);
}

/** Sets the exit code and lets the process end by itself, so that a pipe gets all that was written. */
export async function runCommand(command: () => Promise<unknown>): Promise<void> {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });
  try {
    await command();
  } catch (error) {
    reportError(error);
    process.exitCode = 1;
  }
}
