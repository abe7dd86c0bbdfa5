import { logFault } from "./log.ts";

const OBJECT_TIMEOUT_MS = 5000;

/** A Durable Object's answer, or undefined if it fails or is slow. Callers then refuse, never wave through. */
export async function askObject<T>(ask: () => Promise<T>): Promise<T | undefined> {
  const { promise: timedOut, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, OBJECT_TIMEOUT_MS);
  try {
    return await Promise.race([ask(), timedOut]);
  } catch (error) {
    logFault(error);
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
