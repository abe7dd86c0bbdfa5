import { subscribe } from "node:diagnostics_channel";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 150;

function fingerprintOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return "absent";
  }
}

/**
 * Watches the files that the last build read. Polling catches what file events miss: a file replaced
 * by a rename, one in a folder that is yet to be made, the target of a link, and a mounted volume.
 */
export class BuildWatcher {
  readonly #fingerprints = new Map<string, string>();
  readonly #list: () => string[];
  #listed = "";

  /** `list` gives paths to watch even if the build does not read them. */
  constructor(list: () => string[]) {
    this.#list = list;
    subscribe("postern:read", (path) => this.#watch(String(path)));
  }

  /** Call it before each build. */
  reset(): void {
    const paths = this.#list();
    this.#listed = paths.join();
    this.#fingerprints.clear();
    for (const path of paths) this.#watch(path);
  }

  /** Resolves once something has changed and the writing has paused. */
  async changed(): Promise<void> {
    const built = [this.#listed, ...this.#fingerprints.values()].join();
    for (let last = built; ;) {
      await sleep(POLL_MS);
      const now = [this.#list().join(), ...[...this.#fingerprints.keys()].map(fingerprintOf)].join();
      if (now !== built && now === last) return;
      last = now;
    }
  }

  /** Records the file's current state, so that our own write does not trigger a rebuild. */
  accept(path: string): void {
    this.#fingerprints.set(path, fingerprintOf(path));
  }

  #watch(path: string): void {
    if (!this.#fingerprints.has(path)) this.accept(path);
  }
}
