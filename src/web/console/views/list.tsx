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

/** The asked-for page of those items whose text holds every word of the filter. */
export function pageOf<T>(all: T[], { q = "", page }: Place, textOf: (item: T) => string): Page<T> {
  const words = q.toLowerCase().match(/\S+/g)?.slice(0, MAX_FILTER_WORDS);
  const holdsWords = (text: string) => words?.every((word) => text.includes(word));
  const found = words ? all.filter((item) => holdsWords(textOf(item).toLowerCase())) : all;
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
