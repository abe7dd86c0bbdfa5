import { digits } from "../../formats/text/format.ts";

/** A line of one of the project's files. `file` is relative to the project, with forward slashes. */
export interface Place {
  file: string;
  line: number;
}

export interface Problem extends Place {
  severity: "error" | "warning";
  /** The cause and the remedy. */
  message: string;
}

const MOST_NAMED = 5;

/** For a problem that many things share, which is reported once. */
export function firstFew(names: string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${digits(rest)} more` : "");
}

/** Collects what is wrong, so that one run reports all of it. */
export class Problems {
  readonly #byText = new Map<string, Problem>();
  #errorCount = 0;

  error(place: Place, message: string): void {
    this.#errorCount++;
    this.#add({ severity: "error", file: place.file, line: place.line, message });
  }

  warn(place: Place, message: string): void {
    this.#add({ severity: "warning", file: place.file, line: place.line, message });
  }

  /** Compare it before and after a step to learn whether that step failed. */
  get errorCount(): number {
    return this.#errorCount;
  }

  get all(): Problem[] {
    return [...this.#byText.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  }

  /** A problem in something shared is found once for each use, so repeats are dropped. */
  #add(problem: Problem): void {
    this.#byText.set(`${problem.file}:${problem.line}:${problem.message}`, problem);
  }
}
