import { expect, vi } from "vitest";
import { OWNER_KEY } from "./postern.ts";

export const askActivity = ({ url }, query = {}, key = OWNER_KEY) =>
  fetch(`${url}/admin/activity?${new URLSearchParams(query)}`, { headers: { "x-api-key": key } });

export const activityOf = async (postern, query = {}) => (await askActivity(postern, query)).json();

/** The calls that match, once there are `count` of them and all have ended. */
export async function loggedCalls(postern, query, count) {
  let calls = [];
  const ended = async () => {
    ({ calls } = await activityOf(postern, { limit: 1000, ...query }));
    return calls.filter(({ outcome }) => outcome !== "running").length;
  };
  await vi.waitFor(async () => expect(await ended()).toBe(count), { timeout: 20_000 });
  return calls;
}
