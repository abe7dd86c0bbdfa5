/** `Intl` would do this too, but its first use takes much of a request's CPU time. */
export const digits = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (amount: number, noun: string): string =>
  `${digits(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export const dateOf = (time: number): string =>
  `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
