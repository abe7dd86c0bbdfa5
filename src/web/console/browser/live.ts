import { refresh } from "./views.ts";

const EVERY_MS = 5000;
/** A forgotten tab must not spend the day's requests. */
const IDLE_MS = 5 * 60_000;

/** Keeps a list up to date while someone is looking. Its view asks for that with `data-live`. */
export function keepLive(): void {
  let usedAt = Date.now();
  const update = () => {
    const isWanted = !document.hidden && Date.now() - usedAt < IDLE_MS;
    // The next thing that the person does will report a failure.
    if (isWanted && document.querySelector("[data-live]")) refresh("list").catch(() => {});
  };
  for (const type of ["pointermove", "pointerdown", "keydown"])
    addEventListener(type, () => (usedAt = Date.now()));
  document.addEventListener("visibilitychange", () => {
    usedAt = Date.now();
    update();
  });
  setInterval(update, EVERY_MS);
}
