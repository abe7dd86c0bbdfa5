import type { PropsWithChildren } from "hono/jsx";
import { counted, digits } from "../../../formats/text/format.ts";
import { linkTo, type Place } from "../shared/place.ts";

/** Each key shown costs a subrequest, of which the free plan allows 50. */
const PAGE_SIZE = 25;
const MAX_FILTER_WORDS = 8;

interface Page<T> {
  items: T[];
  number: number;
  last: number;
  matches: number;
}

export function holdingWords<T>(all: T[], query: string, textOf: (item: T) => string): T[] {
  const words = query.toLowerCase().match(/\S+/g)?.slice(0, MAX_FILTER_WORDS);
  const holdsWords = (text: string) => words?.every((word) => text.includes(word));
  return words ? all.filter((item) => holdsWords(textOf(item).toLowerCase())) : all;
}

/** The asked-for page of those items whose text holds every word of the filter. */
export const pageOf = <T,>(all: T[], place: Place, textOf: (item: T) => string): Page<T> =>
  pageAmong(holdingWords(all, place.q ?? "", textOf), place);

export function pageAmong<T>(found: T[], { page }: Place): Page<T> {
  const last = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const number = Math.min(last, Math.max(1, Math.trunc(Number(page)) || 1));
  const items = found.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  return { items, number, last, matches: found.length };
}

export const Filter = ({ label, place }: { label: string; place: Place }) => (
  <input
    id="filter"
    type="search"
    value={place.q}
    aria-label={label}
    aria-keyshortcuts="/"
    placeholder={`${label}  ( / )`}
    autocomplete="off"
    autocapitalize="off"
    spellcheck={false}
  />
);

type ListProps = PropsWithChildren<{ page: Page<unknown>; place: Place; noun: string }>;

export function List({ page: { number, last, matches }, place, noun, children }: ListProps) {
  const step = (label: string, to: number) =>
    to >= 1 && to <= last && <a href={linkTo({ ...place, page: String(to) })}>{label}</a>;
  return (
    <div id="list" tabindex={-1}>
      <p class="tally muted">
        {counted(matches, noun)}
        {place.q?.trim() && " found"}
        {last > 1 && `, page ${digits(number)} of ${digits(last)}`}
      </p>
      <ul class="rows">{children}</ul>
      {last > 1 && (
        <nav class="pager" aria-label="Pages">
          <span>{step("Previous", number - 1)}</span>
          <span>{step("Next", number + 1)}</span>
        </nav>
      )}
    </div>
  );
}
