import { z } from "zod";
import { section } from "../../source/config-schema.ts";

const text = z.string().min(1);
const parameter = (what: string) =>
  text.optional().describe(`The query parameter, or body.x.y, that takes ${what}.`);
const field = (what: string) =>
  z
    .union([text, z.array(text)])
    .optional()
    .describe(`Where the response holds ${what}: meta.x, a list of keys, or header.X-Name.`);

const paging = section({
  page: parameter("a page number"),
  offset: parameter("how many records to skip"),
  cursor: parameter("a cursor from the response"),
  after: parameter("the last record's id"),
  size: parameter("the page size"),
  first: z.int().min(0).max(1).optional().describe("The first page number or offset."),
  id: text.optional().describe("The member of a record that after sends. id by default."),
  records: field("the list"),
  next: field("the next cursor or URL"),
  total: field("the number of records in all"),
  hasMore: field("whether more follow"),
});

export const pagingFormat = z
  .union([z.literal("off"), paging])
  .optional()
  .describe("How pages follow, where that is not worked out rightly.");

export type PagingSpec = z.output<typeof paging>;
