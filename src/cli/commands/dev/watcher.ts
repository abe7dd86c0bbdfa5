import { subscribe } from "node:diagnostics_channel";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 150;

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return "absent";
  }
}

/**
 * What a build looked at, as it was then. Polling these few paths sees what file events miss: a file replaced
 * by a rename, one in a folder that is yet to be made, the target of a link, and a mounted volume.
 */
export class Inputs {
  readonly #stamps = new Map<string, string>();
  readonly #list: () => string[];
  #listed = "";

  /** `list` gives the paths that matter even before they are read. */
  constructor(list: () => string[]) {
    this.#list = list;
    subscribe("postern:read", (path) => this.#note(String(path)));
  }

  /** Call it before each build. */
  reset(): void {
    const paths = this.#list();
    this.#listed = paths.join();
    this.#stamps.clear();
    for (const path of paths) this.#note(path);
  }

  /** Resolves once something has changed and the writing has paused. */
  async changed(): Promise<void> {
    const built = [this.#listed, ...this.#stamps.values()].join();
    for (let last = built; ;) {
      await sleep(POLL_MS);
      const now = [this.#list().join(), ...[...this.#stamps.keys()].map(stampOf)].join();
      if (now !== built && now === last) return;
      last = now;
    }
  }

  /** Takes the file as it is now, so that writing it ourselves is no change. */
  accept(path: string): void {
    this.#stamps.set(path, stampOf(path));
  }

  #note(path: string): void {
    if (!this.#stamps.has(path)) this.accept(path);
  }
}
