export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? NaN;
}

export const median = (values: number[]): number => quantile(values, 0.5);

/** One measured figure. */
export interface Row {
  name: string;
  value: number;
  unit: string;
}

/** One row for each name, with the median of its samples. */
export function medians(samples: Row[]): Row[] {
  return [...Map.groupBy(samples, ({ name }) => name)].map(([name, rows]) => ({
    name,
    value: median(rows.map(({ value }) => value)),
    unit: rows[0]?.unit ?? "",
  }));
}
