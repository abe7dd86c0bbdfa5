/**
 * npm passes a signal to the shell that runs its script, and some shells die without passing it on.
 * A server would then be left running, and holding its port.
 */
export function endWithParent() {
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.kill(process.pid, "SIGTERM"), 250).unref();
}
