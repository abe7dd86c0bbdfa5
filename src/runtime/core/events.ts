/** Only the kind and the frames: an unforeseen error's message could quote an argument or a secret. */
export function logFault(error: unknown): void {
  const frames =
    error instanceof Error ? error.stack?.split("\n").filter((line) => /^\s+at /.test(line)) : [];
  console.error(JSON.stringify({ fault: error instanceof Error ? error.name : typeof error, frames }));
}

export function logForOperator(problem: string): void {
  console.error(JSON.stringify({ problem }));
}
