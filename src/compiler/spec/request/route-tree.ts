import { matchesRoute } from "../../../policy/routes.ts";

interface Branch {
  /** By segment. */
  children: Map<string, Branch>;
  /** The route that ends here. */
  route?: string;
}

/** Stands for any value that equals no fixed text of a route. */
const NEUTRAL_VALUE = "\0";

const hasWildcard = (segment: string): boolean => segment.includes("*");
const spans = (segment: string): boolean => segment.includes("**");
const startOf = (text: string): string => text.split("*", 1)[0] ?? "";
const endOf = (text: string): string => text.slice(text.lastIndexOf("*") + 1);

/** False only where no path can fit both, going by their first and last fixed text. */
function mayOverlap(a: string, b: string): boolean {
  if (!hasWildcard(a)) return matchesRoute(b, a);
  const startsAlike = startOf(a).startsWith(startOf(b)) || startOf(b).startsWith(startOf(a));
  return startsAlike && (endOf(a).endsWith(endOf(b)) || endOf(b).endsWith(endOf(a)));
}

const routesFrom = ({ route, children }: Branch): string[] => [
  ...(route === undefined ? [] : [route]),
  ...[...children.values()].flatMap(routesFrom),
];

/** The routes of an API, by segment, so that each is compared only with its neighbours. */
export class RouteTree {
  readonly #root: Branch = { children: new Map() };

  add(route: string): void {
    let branch = this.#root;
    for (const segment of route.split("/")) {
      const child = branch.children.get(segment) ?? { children: new Map() };
      branch.children.set(segment, child);
      branch = child;
    }
    branch.route = route;
  }

  /**
   * The other routes that `route` matches for some values of its wildcards, but not for all. Set `mayFixValues`
   * for a pinned or hand-written route, which may have fixed text where the document has a wildcard.
   */
  reachableFrom(route: string, mayFixValues: boolean): string[] {
    const segments = route.split("/");
    const neutral = route.replace(/\*+/g, NEUTRAL_VALUE);
    const lead = segments.findIndex(hasWildcard);
    const isAllValues = (other: string) =>
      other
        .split("/")
        .slice(lead)
        .every((each) => /^\*+$/.test(each));
    const found = new Set([
      ...candidatesIn(this.#root, segments, false),
      ...(mayFixValues
        ? candidatesIn(this.#root, segments, true).filter((other) => !isAllValues(other))
        : []),
    ]);
    return [...found]
      .map((other) => withSlashesOf(segments, other))
      .filter((other) => mayOverlap(route, other) && !matchesRoute(other, neutral));
  }
}

/** If a wildcard of `ours` may hold slashes, so may the wildcard at the same place in `other`. */
function withSlashesOf(ours: string[], other: string): string {
  const theirs = other.split("/");
  const index = ours.findIndex(spans);
  const segment = theirs[index];
  if (segment === undefined || startOf(segment) !== startOf(ours[index] ?? "")) return other;
  return theirs.with(index, segment.replace(/\*+/, "**")).join("/");
}

/**
 * The routes under `branch` that these segments could match. Routers prefer fixed text to a wildcard, so a fixed
 * segment follows only the same text, until the path `hasDiverged` from the route's own branch.
 */
function candidatesIn(branch: Branch, [segment, ...rest]: string[], hasDiverged: boolean): string[] {
  if (segment === undefined) return hasDiverged && branch.route !== undefined ? [branch.route] : [];
  if (spans(segment)) return [...branch.children.values()].flatMap(routesFrom);
  if (!hasDiverged && !hasWildcard(segment)) {
    const child = branch.children.get(segment);
    return child ? candidatesIn(child, rest, false) : [];
  }
  return [...branch.children].flatMap(([other, child]) => {
    if (spans(other)) return routesFrom(child);
    return mayOverlap(segment, other) ? candidatesIn(child, rest, hasDiverged || other !== segment) : [];
  });
}
