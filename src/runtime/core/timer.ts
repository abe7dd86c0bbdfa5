import type { ObjectContext } from "./context.ts";

/** `setTimeout`, except in the warm-up: workerd allows no timer at start-up, and nothing there can be late. */
export const startTimer = ({ isWarmUp }: ObjectContext, work: () => void, ms: number): number | null =>
  isWarmUp ? null : setTimeout(work, ms);
