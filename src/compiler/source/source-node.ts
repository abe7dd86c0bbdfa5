import type { Place, Problems } from "./problems.ts";
import { type DataPath, type Source, valueAt } from "./source.ts";

/** A position inside one of the operator's files, at which problems can be reported. */
export class SourceNode {
  readonly source: Source;
  readonly problems: Problems;
  readonly path: DataPath;

  constructor(source: Source, problems: Problems, path: DataPath = []) {
    this.source = source;
    this.problems = problems;
    this.path = path;
  }

  at(...steps: DataPath): SourceNode {
    return new SourceNode(this.source, this.problems, [...this.path, ...steps]);
  }

  /** An item of a list, or the one value that stands for a list. */
  item(index: number): SourceNode {
    return Array.isArray(this.value) ? this.at(index) : this;
  }

  get value(): unknown {
    return valueAt(this.source.data, this.path);
  }

  /** A scalar as it was written: `1.10`, not `1.1`. */
  get text(): string {
    return this.source.textOf(this.path) ?? "";
  }

  /** The texts of a list, or of one value that stands for a list. */
  get texts(): string[] {
    const { value } = this;
    if (Array.isArray(value)) return value.map((_, index) => this.at(index).text);
    return value === undefined ? [] : [this.text];
  }

  get place(): Place {
    return this.source.placeOf(this.path);
  }

  error(message: string): undefined {
    this.problems.error(this.place, message);
    return undefined;
  }

  warn(message: string): void {
    this.problems.warn(this.place, message);
  }
}
