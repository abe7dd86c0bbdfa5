/** `Intl` would do this too, but its first use takes much of a request's CPU time. */
export const digits = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (amount: number, noun: string): string =>
  `${digits(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** One UTF-16 unit, as JSON and YAML escape it. */
export const unicodeEscape = (unit: string): string =>
  `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function timeSince(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "less than a minute";
  return minutes < 120 ? counted(minutes, "minute") : counted(Math.floor(minutes / 60), "hour");
}
