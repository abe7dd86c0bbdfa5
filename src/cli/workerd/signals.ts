/**
 * For a command that serves until it is stopped. Call it before the runtime starts: Miniflare stops workerd
 * as the process exits, but its own signal handlers would exit with a failure code.
 */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
}
